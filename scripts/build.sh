# Sourced by ./onsager, with $root set to the project's folder.

stamp=$root/cli/target/built
lock=$root/target/build.lock
lib=$root/cli/target/lib
classes=$root/cli/target/classes.jsa

# Whether the last build began after the last change to its sources. Folders count, so a deleted file is a change.
is_current() {
    [ -f "$stamp" ] || return 1
    set -- "$root/pom.xml" "$root/kernels/src/build" "$root/examples"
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

# is_dead HOST:PID. Nothing can be known of a process on another machine that shares this folder.
is_dead() {
    # kill also fails on a process of another user's, which /proc still shows.
    [ "${1%:*}" = "$host" ] && ! kill -0 "${1##*:}" 2>/dev/null && [ ! -d "/proc/${1##*:}" ]
}

# Creating a symbolic link is atomic, and this one names its owner, so that a killed build holds up no later one.
take_lock() {
    host=$(uname -n)
    awaited=
    until ln -s "$host:$$" "$lock" 2>/dev/null; do
        owner=$(readlink "$lock") || {
            # Either the owner has just finished, or no link can be made here.
            ln -s "$host:$$" "$lock" && return
            [ -L "$lock" ] || exit 2
            continue
        }
        if is_dead "$owner"; then
            [ "$(readlink "$lock")" != "$owner" ] || rm -f "$lock"
            continue
        fi
        if [ "${owner%:*}" != "$host" ] && [ "$owner" != "$awaited" ]; then
            awaited=$owner
            echo "onsager: waiting for the build of process $owner; if that has ended, delete $lock" >&2
        fi
        sleep 1
    done
}

# Of several first runs, one builds and the others wait for it.
build_if_needed() {
    # The archived classes only shorten the start, so a clone that cannot take them runs without.
    if is_current && { has_current_classes || [ ! -w "$root/cli/target" ] || [ ! -w "$root/target" ]; }; then
        return
    fi
    if [ ! -w "$root" ]; then
        echo "onsager: $root needs building and is read-only; run ./onsager there once as a user who may write to it" >&2
        exit 2
    fi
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
