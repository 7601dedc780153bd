// Run in the folder that bindings/check prepares. With an argument, it times a step instead.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Parlour;

static class Program
{
    static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new Exception($"expected {expected}, but got {actual}");
    }

    static T Throws<T>(Action act) where T : Exception
    {
        try { act(); } catch (T error) { return error; }
        throw new Exception($"expected a {typeof(T)}");
    }

    static double Milliseconds(Action<World> step)
    {
        var village = new World(Files.Sample("village"));
        step(village.Fork());
        var watch = Stopwatch.StartNew();
        for (int count = 0; count < 1000; count++) step(village);
        return watch.Elapsed.TotalMilliseconds;
    }

    static void InTheHostsSpace(World world, World again)
    {
        long hob = world.PersonHandle("Hob"), wren = world.PersonHandle("Wren");
        world.StartRecording();
        world.TakeSpace();
        world.Locate(new[] { "Hob", "Wren" }, areas: new[] { "quay", "quay" });
        world.MovePeople(new[] { hob, wren }, new[] { -900.5, 4, -899, 4 });
        Equal(world.Positions()[0], -901);
        world.SetFacts("liking(Wren, Hob) = 0.25");
        Equal(world.ReadFact(world.FactHandle("liking"), wren, hob), 0.25);
        long quarter = world.Prepare("liking(x, y) = 0.25"), first = world.State().NextEvent;
        Equal(world.Test(quarter, wren, hob) && !world.Test(quarter, hob, wren), true);
        Equal(Throws<ParlourException>(() => world.Test(quarter, wren, 12345)).Kind, "request");
        var briefs = new List<Brief>();
        for (int step = 0; step < 30; step++) briefs.AddRange(world.Tick());
        Equal(briefs.Count, world.Events(first).Count);
        Equal(briefs[0].Kind, world.NameCode(world.Events(first)[0].Kind));
        world.Skip(hours: 1.5);
        again.Replay(world.Recording());
        Equal(again.State().Hash, world.State().Hash);
    }

    static void Main(string[] arguments)
    {
        var village = new World(Files.Sample("village"));
        if (arguments.Length > 0)
        {
            Console.WriteLine($"{Milliseconds(own => own.Step())} {Milliseconds(own => own.Tick())}");
            return;
        }

        var refusal = Throws<ParlourException>(() => new World(Files.Folder("faulty")));
        Equal(string.Join(" ", refusal.Problems.Select(own => own.Line)), "5 6");
        Console.WriteLine(refusal.Message);

        village.Advance(200);
        File.WriteAllBytes("own.save", village.Save());
        var restored = new World(Files.Sample("village"), save: File.ReadAllBytes("native.save"));
        Equal(restored.Migration().Notes.Count, 0);
        Console.WriteLine(restored.State().Hash);

        // A player's decimal comma must not reach the JSON.
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = commas;
        InTheHostsSpace(village.Fork(), village.Fork());
        var world = village.Fork();
        world.Express("Wren", new Dictionary<string, double> { ["joy"] = 0.5 });
        Equal(world.Feelings("Wren").Shown.Single().Intensity, 0.5);
        world.SetFacts("liking(Wren, Hob) = -0.25");
        Equal(world.Relation("Wren", "Hob").Liking, -0.25);
        Equal(world.Discuss("railway", new[] { "Wren", "Hob" }, 2)[0].Discussion.Start.Count, 2);
        const string awkward = "Zoë said \"[}\\\" 😀\n\u0001";
        Equal(world.Say("Hob", "Wren", awkward).Last().Lines[0].Text.Substring(0, 17), awkward.Substring(0, 17));
        var offer = world.Remarks("Hob", "Wren")[0];
        Equal(world.Converse("Hob", "Wren", offer.Remark).Last().Lines[0].Text, offer.Text);
        var asked = new Remark("ask_whom", fact: "married", who: "Bess", from: 0);
        Equal(world.Converse("Hob", "Wren", asked).Last().Lines[1].Text.Contains("Ned"), true);
        Equal(world.Upcoming(), null);
        world.Place("Hob", 7, 3);
        Equal(string.Join(" ", world.Positions().Take(2)), "7 3");
        world.Remove("Pip");
        Equal(Throws<ParlourException>(() => world.Beliefs("Pip")).Kind, "request");
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step());
        Equal(new World(Files.Sample("town-hall"), set: new System.Collections.Generic.Dictionary<string, string> { ["conformity"] = "1" }).Holds("compliance_threshold(Scull) = 0"), true);
        Equal(new World(Files.Sample("uruk"), cast: 40, without: new[] { "learning" }).Characters().Count, 40);
    }
}
