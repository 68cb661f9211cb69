"""Makes Python import a temporary copy of a working tree in the place of the real one.

Python imports this module at its start, after it has read the .pth files of its
virtualenv and of the user's site. Editable installs have then named the real tree.
"""

import importlib.util
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "trees"), "rb") as trees:
    REAL, COPY = os.fsdecode(trees.read()).split("\0")


def lies_in(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def redirect(path):
    """Returns the place in the copy that matches a path in the real tree."""
    resolved = os.path.realpath(path)
    if not lies_in(REAL, resolved) or lies_in(COPY, resolved):
        return path
    # A virtualenv inside the tree holds dependencies, which the two trees share.
    for prefix in map(os.path.realpath, (sys.prefix, sys.base_prefix)):
        if prefix != REAL and lies_in(REAL, prefix) and lies_in(prefix, resolved):
            return path
    return COPY + resolved[len(REAL):]


def redirect_setuptools_finders():
    for name, module in list(sys.modules.items()):
        if not name.startswith("__editable__"):
            continue
        mapping = getattr(module, "MAPPING", {})
        for package, path in mapping.items():
            mapping[package] = redirect(path)
        for paths in getattr(module, "NAMESPACES", {}).values():
            paths[:] = map(redirect, paths)


def find_in_copy(folder):
    """A path hook, for a package whose __path__ names the real tree."""
    copied = redirect(folder)
    if copied == folder or not os.path.isabs(folder):
        raise ImportError("not in the real tree")
    import pkgutil

    return pkgutil.get_importer(copied)


def redirect_loading_by_path():
    """Hatch and PDM can install a package as a stub that loads its file by path."""
    original = importlib.util.spec_from_file_location

    def spec_from_file_location(name, location=None, **options):
        if isinstance(location, str):
            location = redirect(location)
        return original(name, location, **options)

    importlib.util.spec_from_file_location = spec_from_file_location


def import_the_hidden_sitecustomize():
    """This module hides any other of its name, such as the one that starts coverage."""
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != HERE]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


sys.path[:] = map(redirect, sys.path)
sys.path_hooks.insert(0, find_in_copy)
redirect_setuptools_finders()
redirect_loading_by_path()
import_the_hidden_sitecustomize()
