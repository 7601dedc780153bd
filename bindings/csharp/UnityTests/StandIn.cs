// A stand-in for as much of Unity as the package uses, with the signatures of Unity's Scripting API.
// It shows that our scripts compile and do what they mean to. It cannot show what Unity itself does.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace UnityEngine
{
    public class Object { }
    public class ScriptableObject : Object { public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>(); }
    public class MonoBehaviour : Object
    {
        public static object Beside;
        public T GetComponent<T>() => (T)Beside;
    }
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class PreferBinarySerialization : Attribute { }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public static class Time { public static float deltaTime { get; set; } }
    public static class Debug
    {
        public static readonly List<string> Console = new List<string>();
        public static void LogError(object message, Object context) => Console.Add("error " + message);
    }
    public class GUIStyle
    {
        public GUIStyle(GUIStyle other) { }
        public bool richText { get; set; }
    }
    public class GUISkin { public GUIStyle label => null; }
    public static class GUI { public static GUISkin skin => new GUISkin(); }
    public static class GUILayout
    {
        public static string Pressed, Shown;
        public static bool Button(string text) => text == Pressed;
        public static void Label(string text, GUIStyle style) => Shown = text;
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);
    public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);
    public class UnityEvent<T0>
    {
        UnityAction<T0> calls;
        public void AddListener(UnityAction<T0> call) => calls += call;
        public void Invoke(T0 arg0) => calls?.Invoke(arg0);
    }
    public class UnityEvent<T0, T1>
    {
        UnityAction<T0, T1> calls;
        public void AddListener(UnityAction<T0, T1> call) => calls += call;
        public void Invoke(T0 arg0, T1 arg1) => calls?.Invoke(arg0, arg1);
    }
}

namespace UnityEditor
{
    public class AssetPostprocessor { }
    public enum ImportAssetOptions { Default, ForceUpdate }
    public static class FileUtil { public static string GetPhysicalPath(string path) => Path.GetFullPath(path); }
    public static class AssetDatabase
    {
        public static readonly Dictionary<string, AssetImporters.AssetImportContext> Imported = new Dictionary<string, AssetImporters.AssetImportContext>();
        public static string[] FindAssets(string filter) => Imported.Keys.ToArray();
        public static string GUIDToAssetPath(string guid) => guid;
        public static T LoadAssetAtPath<T>(string assetPath) where T : UnityEngine.Object => Imported[assetPath].mainObject as T;
        public static void ImportAsset(string path, ImportAssetOptions options = ImportAssetOptions.Default) =>
            new Parlour.WorldImporter().OnImportAsset(Imported[path] = new AssetImporters.AssetImportContext { assetPath = path });
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string[] exts) { } }
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext ctx); }
    public class AssetImportContext
    {
        public readonly List<string> Dependencies = new List<string>();
        public string assetPath { get; internal set; }
        public UnityEngine.Object mainObject { get; private set; }
        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }
        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;
        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
        public void LogImportError(string msg, UnityEngine.Object obj = null) => UnityEngine.Debug.Console.Add("error " + msg);
        public void LogImportWarning(string msg, UnityEngine.Object obj = null) => UnityEngine.Debug.Console.Add("warning " + msg);
    }
}

namespace Yarn.Unity
{
    public class YarnFunctionAttribute : Attribute { public YarnFunctionAttribute(string name) { } }
    public class YarnCommandAttribute : Attribute { public YarnCommandAttribute(string name) { } }
}
