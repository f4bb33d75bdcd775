#!/usr/bin/env node
// The `frontier-scout` command, until a global install replaces it with a link to the native program.
// It does the install script's work too, because npm may not have run that. The hook never passes through here.
"use strict";

const { spawnSync } = require("node:child_process");
const path = require("node:path");
const { nativeDirectory, linkCommands } = require("./link.js");

const native = nativeDirectory();
linkCommands(native);

const ran = spawnSync(path.join(native, "frontier-scout"), process.argv.slice(2), { stdio: "inherit" });
if (ran.error) {
  console.error(`frontier-scout: ${ran.error.message}`);
} else if (ran.signal) {
  process.kill(process.pid, ran.signal);
}
process.exitCode = ran.status ?? 1;
