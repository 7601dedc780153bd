using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Parlour
{
    /// <summary>Runs a world, and tells the scene what happens in it.</summary>
    [AddComponentMenu("Parlour/Parlour World")]
    // Other scripts can then use it from their own Awake.
    [DefaultExecutionOrder(-100)]
    public sealed class ParlourWorld : MonoBehaviour
    {
        // After a long frame the world falls behind the clock, rather than make the next frame longer still.
        const int MostStepsAFrame = 10;

        [Tooltip("Any .parlour file of the world.")]
        public WorldAsset world;
        public long seed = 1;
        [Tooltip("The size of a generated cast, or 0 for the world's own.")]
        public uint cast;
        [Tooltip("A translation, or empty for the world's own language.")]
        public string locale = "";
        public bool beginOnAwake = true;
        [Tooltip("With 0, the world moves only when your scripts move it."), Min(0)]
        public float stepsASecond;

        [Tooltip("Each event that the game has subscribed to.")]
        public UnityEvent<WorldEvent> happened = new UnityEvent<WorldEvent>();
        [Tooltip("The speaker and the words of each line of dialogue.")]
        public UnityEvent<string, string> spoke = new UnityEvent<string, string>();
        [Tooltip("Why the world could not begin or go on.")]
        public UnityEvent<string> failed = new UnityEvent<string>();

        readonly Queue<WorldEvent> unannounced = new Queue<WorldEvent>();
        bool announcing;
        float stepsOwed;

        /// <summary>Every command and query. It is null until the game has begun, and is replaced when a save is opened.</summary>
        public World Game { get; private set; }

        /// <summary>Starts a game, or goes on from a save. If that fails, the game is as it was.</summary>
        public bool Begin(byte[] save = null) => Attempt(() =>
        {
            using var files = Open();
            var next = new World(files, unchecked((ulong)seed), cast, locale: locale, save: save);
            Game?.Dispose();
            Game = next;
            unannounced.Clear();
        });

        /// <summary>Goes on with the world's files as they now are. If they have errors, the game is as it was.</summary>
        public bool Reload() => Attempt(() =>
        {
            using var files = Open();
            Running().Reload(files);
        });

        public void Step() => Do(game => game.Step());

        /// <summary>Carries out a command and announces its events, as in <c>Do(game => game.Perform("insult", "Tom", "Odo"))</c>.</summary>
        public bool Do(Func<World, IReadOnlyList<WorldEvent>> command)
        {
            IReadOnlyList<WorldEvent> events = null;
            if (!Attempt(() => events = command(Running()))) return false;
            foreach (var each in events) unannounced.Enqueue(each);
            AnnounceAll();
            return true;
        }

        /// <summary>For ink or Yarn Spinner. What the script does is announced here.</summary>
        public Script NewScript()
        {
            var script = new Script(Running);
            script.Happened += each =>
            {
                unannounced.Enqueue(each);
                AnnounceAll();
            };
            return script;
        }

        void Awake()
        {
            if (beginOnAwake) Begin();
        }

        void Update()
        {
            if (Game == null) return;
            stepsOwed = Math.Min(stepsOwed + Time.deltaTime * stepsASecond, MostStepsAFrame);
            for (; stepsOwed >= 1 && Game != null; stepsOwed--) Step();
        }

        void OnDestroy()
        {
            Game?.Dispose();
            Game = null;
        }

        // A listener may give a command of its own. What comes of that waits its turn, so events stay in order.
        void AnnounceAll()
        {
            if (announcing) return;
            announcing = true;
            try
            {
                while (unannounced.Count > 0)
                {
                    WorldEvent next = unannounced.Dequeue();
                    happened.Invoke(next);
                    foreach (var line in next.Lines)
                    {
                        if (line.Speaker != null) spoke.Invoke(line.Speaker, line.Text);
                    }
                }
            }
            finally
            {
                announcing = false;
            }
        }

        Files Open() => world != null ? world.Open() : throw new InvalidOperationException("drag a .parlour file into the World field");

        World Running() => Game ?? throw new InvalidOperationException("no world is running: call Begin first");

        bool Attempt(Action work)
        {
            try
            {
                work();
                return true;
            }
            catch (Exception refusal) when (refusal is ParlourException || refusal is InvalidOperationException)
            {
                Debug.LogError("Parlour: " + refusal.Message, this);
                failed.Invoke(refusal.Message);
                return false;
            }
        }
    }
}
