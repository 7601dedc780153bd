// Run in the folder that bindings/check prepares, where `Assets/Sample` is the package's sample.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Parlour;
using UnityEditor;
using UnityEngine;

static class Program
{
    const string Folder = "Assets/Sample/World", Source = Folder + "/ferry.parlour";
    const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    static void Equal(object actual, object expected)
    {
        if (!Equals(actual, expected)) throw new Exception($"expected {expected}, but got {actual}");
    }

    static void Send(object script, string message) => script.GetType().GetMethod(message, Hidden).Invoke(script, null);

    static void Noticed(string path) =>
        typeof(WorldWatcher).GetMethod("OnPostprocessAllAssets", Hidden).Invoke(null, new object[] { new[] { path }, new string[0], new string[0], new string[0] });

    static WorldAsset Asset(string path) => AssetDatabase.LoadAssetAtPath<WorldAsset>(path);

    static void Importing()
    {
        AssetDatabase.ImportAsset(Source);
        Equal(string.Join(" ", AssetDatabase.Imported[Source].Dependencies), $"{Folder}/cast/people.csv {Folder}/river.aiml");
        Equal(Debug.Console.Count, 0);

        // A file in a folder below is part of the same world, and its table may lie outside.
        const string more = Folder + "/cast/more.parlour";
        File.WriteAllText(more, "table \"../../crew.csv\" of people\ncharacter Zoë is gruf");
        File.WriteAllText("Assets/Sample/crew.csv", "Name\nUna");
        AssetDatabase.ImportAsset(more);
        Noticed(more);
        Equal(Asset(Source).Names.Count(), 5);
        Equal(AssetDatabase.Imported[Source].Dependencies.Contains("Assets/Sample/crew.csv"), true);
        Equal(Debug.Console.Single().StartsWith($"error {more}(2): "), true);
        Equal(Debug.Console.Single().Contains("did you mean `gruff`"), true);

        AssetDatabase.ImportAsset(Folder + "/tavern.parlourc");
        Equal((Asset(Folder + "/tavern.parlourc").Names.Single(), Debug.Console.Count), ("tavern.parlourc", 1));

        File.Delete(more);
        AssetDatabase.Imported.Remove(more);
        Noticed("Assets/other.png");
        Equal(Asset(Source).Names.Count(), 3);
    }

    static void TheSample(WorldAsset asset)
    {
        var component = new ParlourWorld { world = asset };
        var sample = new Ferry();
        MonoBehaviour.Beside = component;
        Send(component, "Awake");
        Send(sample, "Start");
        foreach (string button in new[] { "Ask for passage", "Ask about the river", "Bail out the boat", "Ask for passage" })
        {
            GUILayout.Pressed = button;
            Send(sample, "OnGUI");
        }
        Equal(string.Join("|", GUILayout.Shown.Split('\n').Where(line => line.StartsWith("Nell"))),
            "Nell: Then you haven't a ferry.|Nell: Up two feet since noon, and not done yet.|Nell: Sit in the bow, and don't tell anyone.");
    }

    static void TheComponent(WorldAsset asset)
    {
        var (component, heard, failures) = (new ParlourWorld { stepsASecond = 4 }, new List<long>(), new List<string>());
        component.failed.AddListener(failures.Add);
        Send(component, "Awake");
        component.world = asset;
        Equal(component.Begin(), true);
        byte[] save = component.Game.Save();
        component.happened.AddListener(each =>
        {
            heard.Add(each.Id);
            if (heard.Count == 1) component.Do(game => game.RaiseEvent("helped", "Bram", "Nell"));
        });
        Time.deltaTime = 0.125f;
        for (int frame = 0; frame < 10; frame++) Send(component, "Update");
        Equal(component.Game.Now(), 5L);
        Equal(heard.Count > 3 && heard.SequenceEqual(heard.OrderBy(id => id)), true);
        Equal(component.Begin(new byte[] { 1, 2 }), false);
        Equal((component.Game.Now(), failures.Count), (5L, 2));

        Script script = component.NewScript();
        Equal(component.Begin(save) && component.Reload(), true);
        heard.Add(0);
        int before = heard.Count;
        ((Action<string, string, string>)script.Commands["perform"])("ask_passage", "Bram", "Nell");
        Equal(((Func<bool>)script.Functions["accepted"])(), false);
        Equal(script.Call("fact", "gruff(Nell)"), 1f);
        ParlourYarn.Script = script;
        Equal(ParlourYarn.Said("Nell"), "Then you haven't a ferry.");
        Equal(heard.Count > before, true);
        Send(component, "OnDestroy");
    }

    static void Main()
    {
        Importing();
        // A build has only the asset.
        WorldAsset asset = Asset(Source);
        Directory.Delete("Assets", true);
        TheSample(asset);
        TheComponent(asset);
    }
}
