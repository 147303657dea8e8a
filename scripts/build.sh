# Sourced by ./onsager, with $root set to the project's folder.

stamp=$root/cli/target/built
lock=$root/target/build.lock
lib=$root/cli/target/lib
classes=$root/cli/target/classes.jsa

# Whether the last build began after the last change to its sources. Folders count, so a deleted file is a change.
is_current() {
    [ -f "$stamp" ] || return 1
    set -- "$root/pom.xml"
    for module in kernels engine script study cli; do
        set -- "$@" "$root/$module/pom.xml" "$root/$module/src/main"
    done
    changed=$(find "$@" -newer "$stamp") && [ -z "$changed" ]
}

# ./check writes the jars again, and the JVM ignores classes that were archived from other jars.
has_current_classes() {
    [ "$classes" -nt "$lib/onsager-cli.jar" ]
}

# Archives the classes that a small run loads, which makes every start about a tenth shorter.
archive_classes() {
    : >"$classes.next"
    (ONSAGER_JAVA_OPTS='' launch "$lib" "-XX:ArchiveClassesAtExit=$classes.next" couple sk-tap --set n=2000) \
        </dev/null >>"$root/target/build.log" 2>&1 || true
    mv -f "$classes.next" "$classes"
}

# Creating a symbolic link is atomic, and this one names its owner, so that a killed build holds up no later one.
take_lock() {
    until ln -s "$$" "$lock" 2>/dev/null; do
        owner=$(readlink "$lock") || {
            # Either the owner has just finished, or no link can be made here.
            ln -s "$$" "$lock" && return
            [ -L "$lock" ] || exit 2
            continue
        }
        if kill -0 "$owner" 2>/dev/null; then
            sleep 1
        elif [ "$(readlink "$lock")" = "$owner" ]; then
            rm -f "$lock"
        fi
    done
}

# Of several first runs, one builds and the others wait for it.
build_if_needed() {
    is_current && has_current_classes && return
    mkdir -p "$root/target" "$root/cli/target" || exit 2
    take_lock
    trap 'rm -f "$lock"' EXIT
    trap 'exit 130' INT
    trap 'exit 143' TERM HUP
    if ! is_current; then
        echo "onsager: building, which is needed only after a change to the sources" >&2
        # A run that is under way keeps the jars that it has open; overwriting them would break it.
        rm -rf "$stamp" "$lib" "$classes"
        touch "$stamp.next"
        if ! "$root/scripts/mvn" --quiet -Dquick -Dmaven.test.skip --projects cli --also-make package \
            </dev/null >"$root/target/build.log" 2>&1; then
            cat "$root/target/build.log" >&2
            echo "onsager: the build failed" >&2
            exit 2
        fi
        mv "$stamp.next" "$stamp"
    fi
    has_current_classes || archive_classes
    rm -f "$lock"
    trap - EXIT INT TERM HUP
}
