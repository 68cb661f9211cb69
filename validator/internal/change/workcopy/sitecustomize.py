"""Makes Python import a temporary copy of a working tree in the place of the real one.

Python imports this module at its start, after it has read the .pth files of its
virtualenv and of the user's site. Editable installs have then named the real tree.
"""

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


def redirect_values(mapping):
    for name, path in mapping.items():
        mapping[name] = redirect(path)


def redirect_editable_installs():
    sys.path[:] = map(redirect, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # a finder that setuptools wrote
            redirect_values(getattr(module, "MAPPING", {}))
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = map(redirect, paths)
        elif name == "editables.redirector":  # the finder of Hatch and PDM
            redirect_values(module.RedirectingFinder._redirections)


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


redirect_editable_installs()
import_the_hidden_sitecustomize()
