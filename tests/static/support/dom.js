// Installs the browser globals that the scripts use. Import it before any module of static/.
import { Window } from "happy-dom";

const window = new Window({ url: "http://127.0.0.1/" });

Object.assign(globalThis, { document: window.document, addEventListener: window.addEventListener.bind(window) });
Object.defineProperty(globalThis, "localStorage", { value: window.localStorage });
