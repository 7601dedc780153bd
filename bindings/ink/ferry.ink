INCLUDE parlour.ink

{believes("Ivy", "stole(Sid, Nell)"): Ivy is hurrying down the bank, with the look of someone who has seen something.}
~ pass(1)
{chief_feeling("Nell") != "":
    Nell has it from {heard_from("Nell", "stole(Sid, Nell)")}, and is full of {chief_feeling("Nell")}.
}
- (ask)
* {holds("turned_away(Nell, Bram)")} [Bail out the boat.]
    ~ raise("helped", "Bram", "Nell")
    You bail until your arms ache.
+ [Ask for passage.]
    ~ perform("ask_passage", "Bram", "Nell")
    Nell: {said("Nell")}
    ({reason()})
- {not holds("aboard(Bram)"): -> ask}
-> END
