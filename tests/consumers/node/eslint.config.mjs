// Compiles and lints each package in the current folder. Both use one program, so that its types
// are checked once.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript";
import tseslint from "typescript-eslint";

function compile(folder) {
  const root = resolve(folder);
  const path = resolve(root, "tsconfig.json");
  const { config } = ts.readConfigFile(path, ts.sys.readFile);
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, root, {}, path);
  const program = ts.createProgram(fileNames, options);
  const faults = [...errors, ...ts.getPreEmitDiagnostics(program)];
  if (faults.length > 0) throw new Error(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
  return program;
}

const packages = readdirSync(".", { withFileTypes: true }).filter((entry) => entry.isDirectory());

export default defineConfig(
  js.configs.recommended,
  packages.map(({ name }) => ({
    files: [`${name}/**/*.ts`],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { programs: [compile(name)] } },
  })),
);
