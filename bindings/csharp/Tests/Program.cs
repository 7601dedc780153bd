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

    static void Main(string[] arguments)
    {
        var village = new World(Files.Sample("village"));
        if (arguments.Length > 0)
        {
            village.Fork().Step();
            var watch = Stopwatch.StartNew();
            for (int step = 0; step < 1000; step++) village.Step();
            Console.WriteLine(watch.ElapsedMilliseconds);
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
        var world = village.Fork();
        world.Express("Wren", new Dictionary<string, double> { ["joy"] = 0.5 });
        Equal(world.Feelings("Wren").Shown.Single().Intensity, 0.5);
        world.SetFacts("liking(Wren, Hob) = -0.25");
        Equal(world.Relation("Wren", "Hob").Liking, -0.25);
        Equal(world.Discuss("railway", new[] { "Wren", "Hob" }, 2)[0].Discussion.Start.Count, 2);
        const string awkward = "Zoë said \"[}\\\" 😀\n\u0001";
        Equal(world.Say("Hob", "Wren", awkward).Last().Lines[0].Text.Substring(0, 17), awkward.Substring(0, 17));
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
