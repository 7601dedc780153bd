from parlour import World

world = World("village", seed=1)
for event in world.run(200):
    if event.kind == "story":
        print(event.text)

print(world.explain_fact("liking(Wren, Jory)").text)
print(world.state().hash)
