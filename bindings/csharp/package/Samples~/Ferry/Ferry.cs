using Parlour;
using UnityEngine;

// Add this to an object, drag World/ferry.parlour into that object's World field, and press Play. You are Bram.
[RequireComponent(typeof(ParlourWorld))]
public class Ferry : MonoBehaviour
{
    ParlourWorld ferry;
    string story = "";

    void Start()
    {
        ferry = GetComponent<ParlourWorld>();
        ferry.spoke.AddListener((speaker, text) => story += $"{speaker}: {text}\n");
        ferry.Do(game => game.SetPlayer("Bram", true));
    }

    void OnGUI()
    {
        if (GUILayout.Button("Ask for passage")) ferry.Do(game => game.Perform("ask_passage", "Bram", "Nell"));
        if (GUILayout.Button("Bail out the boat")) ferry.Do(game => game.RaiseEvent("helped", "Bram", "Nell"));
        if (GUILayout.Button("Ask about the river")) ferry.Do(game => game.Say("Bram", "Nell", "How is the river?"));
        if (GUILayout.Button("Wait")) ferry.Step();
        GUILayout.Label(story, new GUIStyle(GUI.skin.label) { richText = false });
    }
}
