// Starts a native program from the package that was built for this platform.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

/**
 * Runs a program with this process's arguments and streams, and ends as it does.
 *
 * @param {string} name
 * @param {number} errorStatus The status with which that program reports an error of its own.
 */
export function launch(name, errorStatus) {
  /** @param {string} message */
  const fail = (message) => {
    process.stderr.write(`error: cannot start ${name}: ${message}\n`);
    process.exitCode = errorStatus;
  };
  const platformPackage = `hookgen-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? `${name}.exe` : name;
  let program;
  try {
    program = createRequire(import.meta.url).resolve(`${platformPackage}/${file}`);
  } catch {
    fail(`the package ${platformPackage} is missing; install its tarball together with hookgen's`);
    return;
  }
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", (error) => fail(error.message));
  child.on("exit", (status, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? errorStatus);
  });
}
