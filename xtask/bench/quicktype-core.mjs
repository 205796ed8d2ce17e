// Generates a JSON Schema's types in several languages in one process: SCHEMA LANGUAGE...
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { InputData, JSONSchemaInput, quicktype } from "quicktype-core";

const [path, ...languages] = argv.slice(2);
const schema = readFileSync(path, "utf8");
for (const lang of languages) {
  const input = new JSONSchemaInput(undefined);
  await input.addSource({ name: "Hooks", schema });
  const inputData = new InputData();
  inputData.addInput(input);
  const { lines } = await quicktype({ inputData, lang });
  writeFileSync(`core.${lang}`, lines.join("\n"));
}
