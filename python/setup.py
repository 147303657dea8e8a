"""Builds the Java engine, and puts it into the package, laid out as in the command line's archive."""

import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent.parent


class BuildWithEngine(build_py):
    def run(self) -> None:
        super().run()
        if not (ROOT / "onsager").is_file():
            raise SystemExit("the package is built inside a clone of the whole project, which holds the engine")
        # The launcher builds what has changed, and says so if the JDK or Maven is missing.
        subprocess.run(["sh", ROOT / "onsager", "--version"], check=True)
        engine = Path(self.build_lib).resolve() / "onsager" / "_engine"
        shutil.rmtree(engine, ignore_errors=True)
        shutil.copytree(ROOT / "cli/target/lib", engine / "lib")
        shutil.copytree(ROOT / "cli/src/assembly/licenses", engine / "licenses")
        for folder in ("bin", "libexec"):
            (engine / folder).mkdir()
        shutil.copy(ROOT / "cli/src/assembly/onsager", engine / "bin")
        for name in ("find-jdk.sh", "launch.sh", "jvm.options", "start.options"):
            shutil.copy(ROOT / "scripts" / name, engine / "libexec")
        # The LGPL asks that JFreeChart's source go wherever its jar goes.
        version = next(engine.glob("lib/jfreechart-*.jar")).stem.removeprefix("jfreechart-")
        source = f"-Dartifact=org.jfree:jfreechart:{version}:jar:sources"
        copy = ["--quiet", "--non-recursive", "dependency:copy", source, f"-DoutputDirectory={engine / 'licenses'}"]
        subprocess.run(["sh", ROOT / "scripts/mvn", *copy], check=True)


setup(cmdclass={"build_py": BuildWithEngine})
