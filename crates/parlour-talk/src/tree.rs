//! Templates, as one flat list of nodes. An attribute is a child like any other, as in AIML 2.0.

macro_rules! tags {
    ($($tag:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Tag {
            Text,
            /// Text whose white space is to be kept.
            Verbatim,
            /// HTML, or a tag that is unknown. Only its content counts.
            Markup,
            $($tag),*
        }

        impl Tag {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$tag),)*
                    _ => None,
                }
            }

            pub fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$tag => Some($name),)*
                    _ => None,
                }
            }
        }
    };
}

tags! {
    Aiml "aiml" Category "category" Pattern "pattern" That "that" Topic "topic" Template "template"
    Star "star" Thatstar "thatstar" Topicstar "topicstar" Input "input" Request "request" Response "response"
    Get "get" Set "set" Bot "bot" Map "map" Srai "srai" Sr "sr"
    Sraix "sraix" Think "think" Condition "condition" Li "li" Loop "loop" Random "random"
    Uppercase "uppercase" Lowercase "lowercase" Formal "formal" Sentence "sentence" Explode "explode" First "first"
    Rest "rest" Person "person" Person2 "person2" Gender "gender" Normalize "normalize" Denormalize "denormalize"
    Date "date" Id "id" Size "size" Vocabulary "vocabulary" Version "version" Program "program"
    Gossip "gossip" System "system" Javascript "javascript" Learn "learn" Learnf "learnf" Eval "eval"
    Name "name" Var "var" Value "value" Index "index" Format "format" Timezone "timezone"
    When "when" Of "of" To "to" Do "do" Exchange "exchange" Order "order"
    Rumour "rumour" News "news" Interval "interval" Jformat "jformat" Style "style" From "from"
}

impl Tag {
    /// It tells its parent how to work, and is no part of its content.
    pub fn is_attribute(self) -> bool {
        use Tag::*;
        matches!(
            self,
            Name | Var
                | Value
                | Index
                | Format
                | Timezone
                | When
                | Of
                | To
                | Exchange
                | Order
                | Rumour
                | News
                | Jformat
                | Style
                | From
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub tag: Tag,
    /// It was written as an attribute.
    pub is_inline: bool,
    /// For text, where it lies. For an element, `end` is the place of the node after its last descendant.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub text: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    tree: &'a Tree,
    at: usize,
}

impl Tree {
    pub fn element(&self, at: usize) -> Element<'_> {
        Element { tree: self, at }
    }
}

impl<'a> Element<'a> {
    pub fn place(self) -> usize {
        self.at
    }

    pub fn tag(self) -> Tag {
        self.tree.nodes[self.at].tag
    }

    pub fn is_inline(self) -> bool {
        self.tree.nodes[self.at].is_inline
    }

    pub fn text(self) -> Option<&'a str> {
        let Node { tag, start, end, .. } = self.tree.nodes[self.at];
        matches!(tag, Tag::Text | Tag::Verbatim).then(|| &self.tree.text[start as usize..end as usize])
    }

    fn end(self) -> usize {
        if self.text().is_some() { self.at + 1 } else { self.tree.nodes[self.at].end as usize }
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> + Clone {
        let within = move |at: usize| (at < self.end()).then_some(Element { at, ..self });
        std::iter::successors(within(self.at + 1), move |own| within(own.end()))
    }

    pub fn content(self) -> impl Iterator<Item = Element<'a>> + Clone {
        self.children().filter(|own| !own.tag().is_attribute() && !own.is_inline())
    }

    pub fn child(self, tag: Tag) -> Option<Self> {
        self.children().find(|own| own.tag() == tag)
    }

    /// Its content, if that is just what the author wrote.
    pub fn literal(self) -> Option<&'a str> {
        match self.end() - self.at {
            1 => Some(""),
            2 => Element { at: self.at + 1, ..self }.text().map(str::trim),
            _ => None,
        }
    }
}
