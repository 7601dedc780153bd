using System;
using Parlour;

static class Program
{
    static void Main()
    {
        using (var files = Files.Sample("village"))
        using (var world = new World(files, seed: 1))
        {
            for (int step = 0; step < 200; step++)
            {
                foreach (WorldEvent happened in world.Step())
                {
                    if (happened.Kind == "story") Console.WriteLine(happened.Text);
                }
            }

            Console.WriteLine(world.ExplainFact("liking(Wren, Jory)").Text);
            Console.WriteLine(world.State().Hash);
        }
    }
}
