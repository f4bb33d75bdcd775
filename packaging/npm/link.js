// Finds the native programs in the platform's package, and puts them on PATH where npm does not.
//
// The platform's package declares the hook, the daemon and the verifier as its own commands, so npm links them with no
// script. The exception is a global install from a registry: npm links no commands of a global package's dependencies.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const manifest = require("./package.json");

const CLI = "frontier-scout";
const OTHER_PROGRAMS = ["frontier-scout-hook", "frontier-scout-daemon", "frontier-scout-verify"];

/** The directory of the native programs. Ends the process, with the cause and the fix, if there is none. */
function nativeDirectory() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${platform}`;
  if (!(name in manifest.optionalDependencies)) {
    fail(`there is no build for ${platform}, only for Linux and macOS on x86-64 and Arm, and Windows on x86-64.`);
  }
  const fix = `Install again without --omit=optional or, from files, name the tarballs of both packages in one command.`;
  let location;
  try {
    location = require.resolve(`${name}/package.json`);
  } catch {
    fail(`the package ${name}, which holds the programs, is missing. ${fix}`);
  }
  const { version } = require(location);
  if (version !== manifest.version) {
    fail(`${name} is at ${version}, not ${manifest.version}. ${fix}`);
  }
  return path.join(path.dirname(location), "bin");
}

function fail(message) {
  console.error(`frontier-scout: ${message}`);
  process.exit(1);
}

/** The directory of npm's global commands, if this package is installed globally. */
function globalCommands() {
  const [prefix] = __dirname.split(`/lib/node_modules/${manifest.name}`);
  const commands = path.join(prefix, "bin");
  return fs.existsSync(path.join(commands, CLI)) && prefix !== __dirname ? commands : undefined;
}

/** Makes a relative symbolic link in one step, so that a running agent never finds the command missing. */
function replaceWithLink(link, target) {
  const temporary = `${link}.${process.pid}`;
  fs.symlinkSync(path.relative(fs.realpathSync(path.dirname(link)), target), temporary);
  fs.renameSync(temporary, link);
}

/**
 * In a global install on Windows, puts the native programs in place of npm's scripts for them. PowerShell would
 * prefer a script, and may be set to refuse it.
 */
function copyCommands(native) {
  const [prefix] = __dirname.split(path.join(path.sep, "node_modules", manifest.name));
  if (!fs.existsSync(path.join(prefix, `${CLI}.cmd`))) {
    return;
  }
  for (const program of OTHER_PROGRAMS) {
    const [source, copy] = [native, prefix].map((directory) => path.join(directory, `${program}.exe`));
    if (!fs.existsSync(copy) || !fs.readFileSync(copy).equals(fs.readFileSync(source))) {
      fs.copyFileSync(source, `${copy}.new`);
      // A running program can be renamed, but not replaced.
      if (fs.existsSync(copy)) {
        fs.renameSync(copy, `${copy}.old`);
      }
      fs.renameSync(`${copy}.new`, copy);
    }
    for (const ending of ["", ".cmd", ".ps1"]) {
      fs.rmSync(path.join(prefix, program + ending), { force: true });
    }
  }
}

/** In a global install, makes all four commands links to the native programs. */
function linkCommands(native) {
  if (process.platform === "win32") {
    copyCommands(native);
    return;
  }
  const commands = globalCommands();
  if (commands === undefined) {
    return;
  }
  try {
    for (const program of OTHER_PROGRAMS) {
      const link = path.join(commands, program);
      const target = path.join(native, program);
      if (!fs.existsSync(link)) {
        replaceWithLink(link, target);
      } else if (fs.realpathSync(link) !== target) {
        console.error(`frontier-scout: ${link} is from another installation. Remove it, then run this again.`);
        return;
      }
    }
    replaceWithLink(path.join(__dirname, "cli.js"), path.join(native, CLI));
  } catch (error) {
    if (!fs.existsSync(path.join(commands, "frontier-scout-hook"))) {
      fail(`cannot link the hook into ${commands} (${error.code}). Run this once as that directory's owner.`);
    }
  }
}

module.exports = { nativeDirectory, linkCommands };

if (require.main === module) {
  linkCommands(nativeDirectory());
}
