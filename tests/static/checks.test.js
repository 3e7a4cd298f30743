// Tests the configuration of `npm run check`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import biomeConfig from "../../biome.json" with { type: "json" };
import typescriptConfig from "../../tsconfig.json" with { type: "json" };

const ROOT = join(import.meta.dirname, "../..");
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");
const GENERATOR = join(ROOT, "types/node_modules/openapi-typescript/bin/cli.js");

test("Biome and tsc exempt the same scripts, and each exists", () => {
  const biomePaths = biomeConfig.files.includes.filter((path) => path.startsWith("!")).map((path) => path.slice(1));
  assert.deepEqual(
    typescriptConfig.exclude.filter((path) => !path.includes("*")),
    biomePaths,
  );
  assert.deepEqual(
    biomePaths.filter((path) => !existsSync(join(ROOT, path))),
    [],
  );
});

test("tsc rejects a renamed API field and an untyped new script", () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "crosscheck-"));
  const runScript = (...args) => spawnSync(process.execPath, args, { cwd: directory.path, encoding: "utf8" });
  for (const path of ["static", "tsconfig.json", "types/api.d.ts", "types/exempt-scripts.d.ts"]) {
    cpSync(join(ROOT, path), join(directory.path, path), { recursive: true });
  }
  const snapshot = readFileSync(join(ROOT, "tests/api/openapi.json"), "utf8");
  writeFileSync(join(directory.path, "openapi.json"), snapshot.replaceAll('"seat_id":', '"renamed_id":'));
  writeFileSync(join(directory.path, "static/untyped.js"), "export const getName = (user) => user.name;");
  const generation = runScript(GENERATOR, "openapi.json", "--output", "types/openapi.d.ts");
  assert.equal(generation.status, 0, generation.stderr);

  const { status, stdout } = runScript(TSC);
  assert.notEqual(status, 0);
  assert.match(stdout, /consent\.js.*Property 'seat_id' does not exist/);
  assert.match(stdout, /untyped\.js.*implicitly has an 'any' type/);
});
