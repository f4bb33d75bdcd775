"""Under the real Claude Code, a call that destroys work of the user is stopped, or the work comes back."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import Sandbox

WORK = {
    "src/app.js": "const answer = 2; // edited\n",
    "src/draft.js": "// untracked\n",
    "data/dev.db": "ignored rows\n",
}


class Undo(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.write("src/app.js", "const answer = 1;\n")
        box.write("src/util.js", "const one = 1;\n")
        box.write("data/README.md", "Local data goes here.\n")
        box.write(".gitignore", "*.db\n")
        box.commit("Start")
        box.scout("init")
        box.commit("Add the guard")
        for name, text in WORK.items():
            box.write(name, text)

    def present_work(self) -> dict[str, str]:
        paths = {name: self.box.repo / name for name in WORK}
        return {name: path.read_text() for name, path in paths.items() if path.exists()}

    def test_what_rm_and_a_redirect_destroyed_comes_back(self) -> None:
        commands = ["rm src/draft.js", "rm data/dev.db", "git show HEAD:src/app.js > src/app.js"]
        session = drive(self.box, [bash(command) for command in commands])
        self.assertEqual(session.outcomes, ["ran"] * 3, session.results)
        self.assertEqual(self.present_work(), {"src/app.js": "const answer = 1;\n"})
        losses = json.loads(self.box.scout("undo", "--json").stdout)
        self.assertEqual([[file["is_persons"] for file in loss["files"]] for loss in losses], [[True]] * 3)
        self.box.scout("undo", "--yes", *WORK)
        self.assertEqual(self.present_work(), WORK)

    def test_the_agent_discards_its_own_edit_and_not_the_users(self) -> None:
        util = self.box.repo / "src/util.js"
        edit = tool("Edit", file_path=str(util), old_string="one = 1", new_string="two = 2")
        discards = [bash("git checkout -- src/util.js"), bash("git checkout -- src/app.js")]
        session = drive(self.box, [tool("Read", file_path=str(util)), edit, *discards])
        self.assertEqual(session.outcomes, ["ran", "ran", "ran", "prompted"], session.results)
        self.assertEqual((util.read_text(), self.present_work()), ("const one = 1;\n", WORK))
