"""The same sweep in every way that it can be run. `PARLOUR` names the command line, whose table is the reference."""

import os
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pandas
from distributed import Client, LocalCluster
from parlour import ParlourError, Sweep, World

SOURCE = """
world town-hall
cast 40
run 150 turns
runs 8
vary conformity: 0, 0.8
vary press: partisan, random, nonsense
measure spread = spread of attitude of x on bridge
"""


def command_line(*arguments):
    return subprocess.run([os.environ["PARLOUR"], "sweep", *arguments], capture_output=True, text=True, check=False)


class Tests(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.path = cls.folder / "town.sweep"
        cls.path.write_text(SOURCE)
        command_line(cls.path, "-o", cls.folder / "local")
        cls.expected = (cls.folder / "local/results.csv").read_bytes()

    def cluster(self):
        settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        cluster = self.enterContext(LocalCluster(**settings, local_directory=self.folder, silence_logs=50))
        return self.enterContext(Client(cluster))

    def test_any_executor_gives_the_local_table(self):
        for executor in [None, self.enterContext(ThreadPoolExecutor(3)), self.enterContext(ProcessPoolExecutor(2))]:
            results = Sweep(self.path).run(executor)
            self.assertEqual(results.files["results.csv"], self.expected)
        frame = pandas.DataFrame(results.rows)
        self.assertEqual(
            (len(frame), frame.seed.nunique(), frame.error.count(), frame.spread.count()), (48, 48, 16, 32)
        )
        self.assertAlmostEqual(frame.spread[:8].mean(), results.summary[0]["mean"])
        self.assertAlmostEqual(frame.spread[:8].std(), results.summary[0]["deviation"])

    def test_dask_gives_the_local_table_and_repeats_a_manifest(self):
        client = self.cluster()
        self.assertEqual(len(set(client.run(os.getpid).values()) - {os.getpid()}), 2)
        self.assertEqual(Sweep(self.path).run(client).files["results.csv"], self.expected)
        self.assertTrue(Sweep(self.folder / "local/manifest.json").run(client.get_executor()).repeats_exactly)

    def test_dask_gives_the_local_table_when_a_worker_is_killed_midway(self):
        client = self.cluster()
        victim, killed = min(client.run(os.getpid).values()), []

        def kill(done, _):
            if done == 6:
                killed.append(os.kill(victim, signal.SIGKILL))

        self.assertEqual(Sweep(self.path).run(client, progress=kill).files["results.csv"], self.expected)
        self.assertTrue(killed and victim not in client.run(os.getpid).values())

    def test_the_command_line_goes_on_where_python_was_stopped_and_back(self):
        def stop(done, _):
            if done == 5:
                raise KeyboardInterrupt

        output, played = self.folder / "stopped", []
        with self.assertRaises(KeyboardInterrupt):
            Sweep(self.path).run(output=output, progress=stop)
        self.assertIn("5 of 48 runs are done", command_line(self.path, "-o", output).stderr)
        self.assertEqual((output / "results.csv").read_bytes(), self.expected)
        os.truncate(output / "runs.jsonl", (output / "runs.jsonl").stat().st_size - 9)
        results = Sweep(self.path).run(output=output, progress=lambda done, _: played.append(done))
        self.assertEqual((played, results.files["results.csv"]), ([48], self.expected))

    def test_the_example_in_the_manual_runs(self):
        page = (Path(__file__).parents[3] / "docs/experiments.md").read_text()
        (self.folder / "example.py").write_text(page.split("```python")[1].split("```")[0])
        (self.folder / "spite.sweep").write_text("world tavern\nrun 20 turns\nruns 2\nmeasure insults = times insult\n")
        printed = subprocess.check_output([sys.executable, "example.py"], cwd=self.folder, text=True)
        self.assertIn("'measure': 'insults', 'runs': 2", printed)

    def test_a_repeat_cannot_replace_its_own_manifest(self):
        with self.assertRaisesRegex(ParlourError, "is to check"):
            Sweep(self.folder / "local/manifest.json").run(output=self.folder / "local")

    def test_a_bad_name_is_refused_before_anything_runs(self):
        (self.folder / "bad.sweep").write_text(SOURCE.replace("vary conformity", "vary conformty"))
        with self.assertRaisesRegex(ParlourError, "bad.sweep:6: there is no parameter named `conformty`.*`conformity`"):
            Sweep(self.folder / "bad.sweep")
        self.assertTrue(World("town-hall", set={"conformity": 1}).holds("compliance_threshold(Scull) = 0"))


if __name__ == "__main__":
    unittest.main()
