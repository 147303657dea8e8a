# Sourced with $root set. Sets $python to an interpreter that has the tools of python/environment.yml, or to nothing.

tools=$root/target/python
if [ -n "${ONSAGER_PYTHON:-}" ]; then
    python=$ONSAGER_PYTHON
elif command -v micromamba >/dev/null; then
    python=$tools/bin/python
    if [ ! "$tools/ready" -nt "$root/python/environment.yml" ]; then
        rm -rf "$tools"
        micromamba create --quiet --yes --prefix "$tools" --file "$root/python/environment.yml" >&2
        touch "$tools/ready"
    fi
else
    python=
    echo "The Python package is not checked. Install micromamba, or set ONSAGER_PYTHON to an interpreter" >&2
    echo "that has the packages of python/environment.yml." >&2
    # Only a newcomer's machine may go without.
    [ -z "${CI:-}" ] || exit 2
fi
