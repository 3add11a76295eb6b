# Sourced by `start` and `test`, from the top of the checkout. Does nothing when nothing is missing.

missing=()

# need PACKAGE PATH: the Debian package is missing unless something matches PATH.
need() {
    compgen -G "$2" >/dev/null || missing+=("$1")
}

need_what_grading_needs() {
    need python3 /usr/bin/python3
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    need gcc /usr/bin/gcc
    need libc6-dev /usr/include/stdio.h
    need g++ /usr/bin/g++
    need make /usr/bin/make
    need fp-compiler /usr/bin/fpc
    need fp-units-fcl '/usr/lib*/*/fpc/*/units/*/fcl-base'
    need default-jdk-headless /usr/bin/javac
    need libasan8 '/usr/lib*/gcc/*/*/libasan.so'
    need libubsan1 '/usr/lib*/gcc/*/*/libubsan.so'
    need valgrind /usr/bin/valgrind
    need python3-pytest /usr/lib/python3/dist-packages/pytest
    need junit5 /usr/share/java/junit-jupiter-engine.jar
    need bubblewrap /usr/bin/bwrap
    compgen -G '/usr/lib*/libseccomp.so.2' >/dev/null || need libseccomp2 '/usr/lib/*/libseccomp.so.2'
}

# Fails, having named the packages, where it cannot install them.
install_packages() {
    ((${#missing[@]})) || return 0
    local as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "Please install these, or what your system calls them: ${missing[*]}" >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Please have root run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        echo "These packages are missing, and sudo will be used to install them: ${missing[*]}" >&2
        as_root=(sudo)
    else
        echo "Installing: ${missing[*]}" >&2
    fi
    # One unreachable source makes the update fail, though the others would do.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >/dev/null || {
        echo "They could not be installed. Please have root run: apt-get install ${missing[*]}" >&2
        return 1
    }
}

# The system's Python comes first: one under a home folder would be out of reach of other users and services.
make_venv() {
    local python
    for python in /usr/bin/python3 python3 python3.{14,13,12,11}; do
        if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" -m venv --clear .venv
            return
        fi
    done
    echo "labjudge needs Python 3.11 or newer, with its venv module." >&2
    return 1
}

# install_project start|test. The stamp holds what was installed and where, as a moved checkout needs a new .venv.
install_project() {
    local stamp=".venv/installed-for-$1" target=. wanted
    [[ $1 == test ]] && target='.[dev]'
    wanted="$(cksum <pyproject.toml) $PWD"
    if grep -qsF "$PWD/.venv" .venv/pyvenv.cfg && [[ -x .venv/bin/python && -x .venv/bin/pip ]]; then
        [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return 0
    else
        make_venv
    fi
    echo "Installing labjudge into .venv" >&2
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable "$target"
    .venv/bin/python -m compileall -q app
    echo "$wanted" | tee "$stamp" >.venv/installed-for-start
}
