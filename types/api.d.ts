// Payload types by route. `openapi.d.ts` is generated from tests/api/openapi.json by `npm run typecheck`.
import type { paths } from "./openapi.js";

type JsonContent<Message> = Message extends { content: { "application/json": infer Json } } ? Json : never;

export type Path = keyof paths;
export type Method = "get" | "post" | "put" | "patch" | "delete";

/** The JSON body of a successful response. */
export type ResponseBody<P extends Path, M extends Method = "get"> = paths[P][M] extends { responses: infer Responses }
  ? JsonContent<Responses[keyof Responses & (200 | 201 | 202)]>
  : never;

/** The JSON body of a request. */
export type RequestBody<P extends Path, M extends Method> = paths[P][M] extends { requestBody?: infer Request }
  ? JsonContent<Request>
  : never;
