using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor.AssetImporters;

namespace Parlour
{
    /// <summary>Imports a file of source as its whole world, and puts that world's problems in the Console.</summary>
    [ScriptedImporter(1, new[] { "parlour", "parlourc" })]
    public sealed class WorldImporter : ScriptedImporter
    {
        // An edit imports every file of the world again, and one check will do for them all.
        static IReadOnlyDictionary<string, byte[]> lastChecked = new Dictionary<string, byte[]>();
        static IReadOnlyList<Problem> lastProblems = Array.Empty<Problem>();

        public override void OnImportAsset(AssetImportContext context)
        {
            string folder = WorldFolder.Of(context.assetPath);
            IReadOnlyDictionary<string, byte[]> contents = new Dictionary<string, byte[]>();
            try
            {
                contents = WorldFolder.Read(folder);
            }
            catch (Exception refusal) when (refusal is ParlourException || refusal is DllNotFoundException)
            {
                context.LogImportError($"{context.assetPath}: {refusal.Message}");
            }
            // A world with errors is imported too, or every scene that uses it would lose it.
            var asset = WorldAsset.Of(contents);
            context.AddObjectToAsset("world", asset);
            context.SetMainObject(asset);
            if (contents.Count == 0) return;

            var paths = contents.Keys.Select(name => WorldFolder.PathOf(folder, name)).ToList();
            foreach (string path in paths.Where(path => path != context.assetPath)) context.DependsOnSourceAsset(path);
            var sources = paths.Where(path => path.EndsWith(".parlour", StringComparison.OrdinalIgnoreCase)).ToList();
            foreach (Problem problem in ProblemsOf(asset, contents))
            {
                string place = problem.File == null ? folder : WorldFolder.PathOf(folder, problem.File);
                // Each is told once: by its own file, or for a table or a map by the first file of source.
                string teller = sources.Contains(place) ? place : sources.FirstOrDefault() ?? context.assetPath;
                if (teller != context.assetPath) continue;
                string text = place + (problem.Line == null ? "" : $"({problem.Line})") + ": " + problem.Message + (problem.Help == null ? "" : $" ({problem.Help})");
                if (problem.Severity == "error") context.LogImportError(text, asset);
                else context.LogImportWarning(text, asset);
            }
        }

        static IReadOnlyList<Problem> ProblemsOf(WorldAsset asset, IReadOnlyDictionary<string, byte[]> contents)
        {
            if (contents.Count == lastChecked.Count && contents.All(file => lastChecked.TryGetValue(file.Key, out var old) && old.SequenceEqual(file.Value))) return lastProblems;
            using var files = asset.Open();
            (lastProblems, lastChecked) = (files.Check(), contents);
            return lastProblems;
        }
    }
}
