"""Run in the folder that bindings/check prepares. What it prints is compared with the command line's."""

import dataclasses
import pickle
import re
import subprocess
import sys
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import pandas
import polars
from parlour import ParlourError, World, records

VILLAGE = World("village")
EVENTS = VILLAGE.run(200)


class Tests(unittest.TestCase):
    def test_1_a_faulty_world_is_refused_with_its_problems(self):
        with self.assertRaises(ParlourError) as caught:
            World("faulty")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.kind, [own.line for own in error.problems]), ("invalid", [5, 6]))
        print(error)

    def test_2_saves_are_shared(self):
        Path("own.save").write_bytes(VILLAGE.save())
        world = World("village", save=Path("native.save").read_bytes())
        self.assertEqual(world.migration().notes, [])
        print(world.state().hash)

    def test_a_pickled_world_goes_on_the_same(self):
        one, other = VILLAGE.fork(), pickle.loads(pickle.dumps(VILLAGE))
        self.assertEqual(one.run(20), other.run(20))

    def test_every_layer_is_typed(self):
        world = VILLAGE.fork()
        world.set_facts("liking(Wren, Hob) = 0.25")
        self.assertEqual(world.relation("Wren", "Hob").liking, 0.25)
        world.express("Wren", {"joy": 0.5})
        self.assertEqual([own.emotion for own in world.feelings("Wren").shown], ["joy"])
        world.plant("stole(Ivy, Ned)", "Wren", teller="Pip")
        self.assertIn("Pip", [own.source for own in world.beliefs("Wren") if own.fact == "stole(Ivy, Ned)"])
        self.assertEqual(len(world.discuss("railway", ["Wren", "Hob"], 2)[0].discussion.start), 2)
        self.assertIn("Wren", world.say("Hob", "Wren", "Who are you?")[-1].lines[1].text)
        offer = world.remarks("Hob", "Wren")[0]
        self.assertEqual(world.converse("Hob", "Wren", offer.remark)[-1].understood[0].remarks, [offer.remark])
        asked = records.Remark("ask_whom", fact="married", who="Bess", from_=0)
        self.assertIn("Ned", world.converse("Hob", "Wren", asked)[-1].lines[1].text)
        self.assertIn("Hob", world.explain_not("insult", "Hob", "Wren").text)
        world.place("Hob", 7, 3)
        self.assertEqual((world.positions()[0], world.whereabouts()[0].position), ((7, 3), [7, 3]))
        world.remove("Pip")
        self.assertRaises(ParlourError, world.feelings, "Pip")

    def test_a_game_in_the_hosts_space_is_read_by_handles_and_replays(self):
        world, again = VILLAGE.fork(), VILLAGE.fork()
        hob, wren = map(world.person_handle, ["Hob", "Wren"])
        world.start_recording()
        world.take_space()
        world.locate(["Hob", "Wren"], areas=["quay", "quay"])
        world.move_people([hob, wren], [(-900.5, 4), [-899, 4]])
        self.assertEqual(world.positions()[0], (-901, 4))
        world.set_facts("liking(Wren, Hob) = 0.25")
        self.assertEqual(world.read_fact(world.fact_handle("liking"), wren, hob), 0.25)
        quarter = world.prepare("liking(x, y) = 0.25")
        self.assertEqual((world.test(quarter, wren, hob), world.test(quarter, hob, wren)), (True, False))
        self.assertRaises(ParlourError, again.test, quarter, wren, hob)
        first = world.state().next_event
        briefs = [brief for _ in range(30) for brief in world.tick()]
        self.assertEqual([(own.id, own.kind) for own in briefs], [(own.id, own.kind) for own in world.events(first)])
        day = world.time().day
        world.skip(days=3)
        self.assertEqual(world.time().day, day + 3)
        again.replay(world.recording())
        self.assertEqual(again.state(), world.state())

    def test_the_manuals_examples_run(self):
        page = (Path(__file__).parents[3] / "docs/bindings/python.md").read_text()
        examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
        self.assertEqual(len(examples), 2)
        for example in examples:
            subprocess.run([sys.executable, "-c", example], check=True, stdout=subprocess.DEVNULL)

    def test_lists_may_be_any_iterable_and_numbers_must_be_finite(self):
        world = VILLAGE.fork()
        world.take_space()
        world.locate({"Hob": 1}.keys(), coordinates=iter([(3, 4)]))
        self.assertEqual(world.positions()[0], (3, 4))
        with self.assertRaisesRegex(ParlourError, "NaN"):
            world.skip(hours=float("nan"))

    def test_every_query_fills_its_record(self):
        plain = "characters exchanges goals topics time map whereabouts kinds rules storylines stories state problems"
        personal = "facts_about feelings beliefs body environment self_awareness believability habits volitions choices"
        answers = [getattr(VILLAGE, name)() for name in plain.split()]
        answers += [getattr(VILLAGE, name)("Wren") for name in personal.split()]
        answers += [VILLAGE.why(EVENTS[-1].id, 3), VILLAGE.why_not("insult", "Hob", "Wren"), VILLAGE.ties("liking")]
        for answer in answers:
            self.assertTrue(isinstance(answer, list) or dataclasses.is_dataclass(answer))

    def test_tables_go_straight_into_data_frames(self):
        for frame in (pandas.DataFrame, polars.DataFrame):
            self.assertEqual(frame(VILLAGE.opinions("railway").views).shape, (len(VILLAGE.characters()), 7))
        rows = map(dataclasses.asdict, EVENTS)
        for frame in (pandas.DataFrame(EVENTS), polars.DataFrame(rows, infer_schema_length=None)):
            self.assertEqual(list(frame["id"]), [own.id for own in EVENTS])

    def test_a_chart_holds_the_history_and_keeps_text_as_text(self):
        world = World({"a.parlour": 'score trust from 0 to 9, usually 1\ncharacter "<b>"\ncharacter Bob'})
        world.advance(2)
        world.set_facts('trust("<b>", Bob) = 5')
        world.advance(1)
        chart = world.chart('trust("<b>", Bob)')
        self.assertEqual(list(chart.series.values()), [[(0, 1), (2, 5), (3, 5)]])
        self.assertIn("<b>", "".join(ElementTree.fromstring(chart._repr_svg_()).itertext()))

    def test_other_threads_run_while_it_does(self):
        # With so long an interval, this thread only gets its turn if the other gives up the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        worker = threading.Thread(target=VILLAGE.fork().advance, args=(3000,))
        worker.start()
        self.assertTrue(worker.is_alive())
        worker.join()


if __name__ == "__main__":
    unittest.main()
