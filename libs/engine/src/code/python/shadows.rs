//! Files that Python would import in place of a standard module.
//!
//! Which modules an import brings in differs from one release to the next, and Python imports more
//! to print an error or to use an encoding. So nearly the whole standard library counts, whatever
//! the program itself imports.

use crate::list::has;

/// The standard modules of Python 3.8 and later, but for applications that no library imports.
const STANDARD_MODULES: &str = "\
    abc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb \
    binascii bisect builtins bz2 calendar cmath code codecs codeop collections colorsys \
    compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv \
    ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest dummy_threading \
    email encodings enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib \
    functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac \
    html http imaplib imp importlib inspect io ipaddress itertools json keyword linecache locale \
    logging lzma marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nis nt \
    ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools pipes \
    pkgutil platform plistlib poplib posix posixpath pprint profiling pty pwd py_compile pydoc \
    pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy \
    secrets select selectors shelve shlex shutil signal site sitecustomize smtplib socket \
    socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string \
    stringprep struct subprocess symtable sys sysconfig syslog tarfile tempfile termios textwrap \
    threading time token tokenize tomllib traceback tracemalloc tty types typing unicodedata \
    unittest urllib usercustomize uu uuid warnings weakref webbrowser winreg winsound wsgiref \
    xml xmlrpc zipfile zipimport zlib zoneinfo";

/// Packages that are imported if they can be found: Jython's by `copy`, the crash reporter's on
/// Ubuntu, the one that `python -m pip` runs, and PyYAML.
const OPTIONAL_MODULES: &str = "apport apport_python_hook apt apt_pkg org pip problem_report yaml";

/// How a directory entry could take a standard module's place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shadow {
    /// It does so as it is.
    Module,
    /// It does so if it is a directory that holds an entry for which `Shadow::opens_package` holds.
    Package,
}

impl Shadow {
    /// Whether this entry makes Python run code from the directory that holds it.
    pub(crate) fn opens_package(entry: &str) -> bool {
        let entry = entry.to_lowercase();
        // `org.python.core` is found without any `__init__`.
        entry.starts_with("__init__.") || entry.split('.').next() == Some("python")
    }
}

/// What an entry of a directory on the module path is to the standard library.
pub(crate) fn shadow_of(entry: &str) -> Option<Shadow> {
    // Some file systems ignore case.
    let entry = entry.to_lowercase();
    let name = entry.split('.').next()?;
    let is_private = name.starts_with('_') && !has("__init__ __main__ __pycache__", name);
    if !is_private && !has(STANDARD_MODULES, name) && !has(OPTIONAL_MODULES, name) {
        return None;
    }
    match entry.rsplit_once('.') {
        None => Some(Shadow::Package),
        Some((_, extension)) => has("py pyc so", extension).then_some(Shadow::Module),
    }
}
