"""What a job's code is: the modules it imports, their data files and the libraries' versions.

Nothing is imported to find out. A module counts by its syntax tree without docstrings, so comments,
layout and file dates do not matter. rhograph's modules and a user's own count in this way, and
whatever is installed beside them counts by its version.
"""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path

from rhograph.errors import InputError

ROOT = Path(__file__).parents[2]
PACKAGE = "rhograph"
DISTRIBUTIONS = {"sklearn": "scikit-learn"}  # spares a slow search of all that is installed
DATA_SUFFIXES = (".safetensors", ".mplstyle")  # such a file counts with the module of its stem
type Folders = tuple[str, ...]


@dataclass(frozen=True)
class Module:
    """A module as it was read from disk."""

    root: Path  # the folder that it is imported from
    path: Path
    source: bytes
    digest: str
    imports: frozenset[str]


def digest(value: object) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path) -> list[Path]:
    """Every file in a folder, at any depth and through links. A file has none."""
    walk = os.walk(folder, followlinks=True)
    paths = [Path(parent, name) for parent, _, names in walk for name in names]
    return [path for path in paths if path.is_file()]


def content_digest(name: str) -> str:
    """A hash of an outside file, or of the names and content of all files in a folder."""
    path = Path(name)
    try:
        if not path.is_dir():
            return file_digest(path)
        files = files_under(path)
        return digest({str(file.relative_to(path)): file_digest(file) for file in files})
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def closure(name: str, folders: Folders = ()) -> tuple[dict[str, Module], set[str]]:
    """This module and all that count by content behind it, and the libraries that they import.

    A user's modules are looked for in ``folders`` first. rhograph's own import none of them.
    """
    found: dict[str, Module] = {}
    libraries = set()
    waiting = [(name, True)]
    seen = set()
    while waiting:
        request = waiting.pop()
        name, may_be_local = request
        top = name.partition(".")[0]
        if request in seen or not top:
            continue
        seen.add(request)
        if top in sys.stdlib_module_names or top == "__main__":
            _refuse_namesake(top, folders if may_be_local else ())
            continue
        root = ROOT if top == PACKAGE else _local_root(top, folders) if may_be_local else None
        if root is None:
            libraries.add(top)
            continue
        if module := _read(name, root):
            found[name] = module
            waiting += [(imported, top != PACKAGE) for imported in module.imports]
        waiting.append((name.rpartition(".")[0], may_be_local))
    return found, libraries


@cache
def fingerprint(name: str, folders: Folders = ()) -> tuple[dict[str, str], dict[str, str]]:
    """The digest of each module in the closure, and the version of each library they import."""
    modules, libraries = closure(name, folders)
    top = name.partition(".")[0]
    is_installed = top in libraries and find_spec(top)
    if name not in modules and not is_installed:
        raise InputError(f"there is no module {name} in {' or '.join(folders)}")
    versions = {library: _version(library) for library in sorted(libraries)}
    return {name: modules[name].digest for name in sorted(modules)}, versions


def _refuse_namesake(top: str, folders: Folders) -> None:
    """Python's own module of this name may be loaded already, so a user's would be passed over."""
    for folder in folders:
        for file in Path(folder, f"{top}.py"), Path(folder, top, "__init__.py"):
            if file.is_file():
                raise InputError(f"{file} has the name of Python's own module {top}; rename it")


@cache
def _local_root(top: str, folders: Folders) -> Path | None:
    """The folder that holds a user's module or package; none if it is an installed library."""
    for folder in map(Path, folders):
        if (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file():
            return folder
    spec = find_spec(top)
    if spec is None:
        return next((Path(folder) for folder in folders if Path(folder, top).is_dir()), None)
    places = list(spec.submodule_search_locations or [spec.origin or ""])
    root = Path(places[0]).absolute().parent
    return None if root.name in ("site-packages", "dist-packages") else root


@cache
def _version(library: str) -> str:
    try:
        return version(DISTRIBUTIONS.get(library, library))
    except PackageNotFoundError:
        names = sorted(set(_distributions().get(library, [])))
        return " ".join(map(version, names)) or "not installed"


_distributions = cache(packages_distributions)


@cache
def _read(name: str, root: Path) -> Module | None:
    stem = root.joinpath(*name.split("."))
    is_package = (stem / "__init__.py").is_file()
    path = stem / "__init__.py" if is_package else stem.with_suffix(".py")
    if not path.is_file():
        return None  # `from module import name` named an attribute
    source = path.read_bytes()
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    package = name if is_package else name.rpartition(".")[0]
    imports = set()
    for imported, binds_it in _strip_and_list_imports(tree, package):
        imports |= {imported, *_behind_public_name(imported, binds_it)}
    beside = sorted(path.parent.glob(f"{path.stem}.*"))
    data = [file_digest(file) for file in beside if file.suffix in DATA_SUFFIXES]
    return Module(root, path, source, digest([ast.unparse(tree), data]), frozenset(imports))


def _behind_public_name(name: str, binds_it: bool) -> set[str]:
    """The modules that rhograph would load on first use of this name, or of a name under it."""
    if not binds_it:
        return set()
    name = name.removesuffix(".*")
    lazy = _public_names()
    return {module for key, module in lazy.items() if f"{key}.".startswith(f"{name}.")}


@cache
def _public_names() -> dict[str, str]:
    """The module behind each name that an ``__init__.pyi`` lists."""
    modules = {}
    for stub in (ROOT / PACKAGE).glob("**/__init__.pyi"):
        package = ".".join(stub.parent.relative_to(ROOT).parts)
        for line in ast.parse(stub.read_bytes()).body:
            if isinstance(line, ast.ImportFrom):
                for alias in line.names:
                    modules[f"{package}.{alias.name}"] = f"{package}.{line.module or alias.name}"
    return modules


def _strip_and_list_imports(node: ast.AST, package: str) -> Iterator[tuple[str, bool]]:
    """Drop bare strings from every block of statements, and name what the blocks import.

    With each name comes whether the code gets hold of it, and so can reach all that is under it.
    """
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield alias.name, False
            yield alias.name if alias.asname else alias.name.partition(".")[0], True
    elif isinstance(node, ast.ImportFrom):
        parent = [package.rsplit(".", node.level - 1)[0]] if node.level else []
        module = ".".join(filter(None, [*parent, node.module]))
        yield module, False
        yield from ((f"{module}.{alias.name}", True) for alias in node.names)
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        block = getattr(node, field, [])
        block[:] = [statement for statement in block if not _is_docstring(statement)]
        for statement in block:
            yield from _strip_and_list_imports(statement, package)


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
