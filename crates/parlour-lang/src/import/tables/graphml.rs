//! A network saved as GraphML, as a table of its nodes or of its edges.

use std::collections::{BTreeMap, BTreeSet};

use csv::StringRecord;
use parlour_model::{Problem, Span};
use roxmltree::Node;

use super::sheet::Row;

/// The attributes that a file declares for its nodes or for its edges.
struct Keys<'a> {
    /// Each one's id, name and default.
    all: Vec<(&'a str, &'a str, String)>,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// yEd keeps a label deep among its drawing's elements.
fn text_of(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect::<String>().trim().to_owned()
}

impl<'a> Keys<'a> {
    /// One that has a name from `taken` is left out.
    fn new(root: Node<'a, 'a>, sort: &str, taken: &[&'a str]) -> Self {
        let (mut all, mut names) = (Vec::new(), BTreeSet::from_iter(taken.iter().copied()));
        for key in
            children(root, "key").filter(|key| key.attribute("for").is_none_or(|own| own == sort || own == "all"))
        {
            let (id, drawing) =
                (key.attribute("id").unwrap_or_default(), key.attribute("yfiles.type").map(|_| "label"));
            let name = key.attribute("attr.name").or(drawing).unwrap_or(id);
            let default = children(key, "default").map(text_of).next().unwrap_or_default();
            if names.insert(name) || !taken.contains(&name) {
                all.push((id, name, default));
            }
        }
        Self { all }
    }

    /// NetworkX gives one name two keys if some of its values are whole numbers.
    fn names(&self) -> Vec<&'a str> {
        BTreeSet::from_iter(self.all.iter().map(|(_, name, _)| *name)).into_iter().collect()
    }

    fn value(&self, element: Node, name: &str) -> String {
        let keys = || self.all.iter().filter(|(_, own, _)| *own == name);
        let own = children(element, "data").find(|data| keys().any(|(id, ..)| data.attribute("key") == Some(id)));
        own.map(text_of).or(keys().map(|(.., default)| default.clone()).max()).unwrap_or_default()
    }
}

/// A header, and then a row for each node or each edge.
pub(super) fn rows(text: &str, file: u32, of_edges: bool, problems: &mut Vec<Problem>) -> Result<Vec<Row>, Problem> {
    let document = crate::import::xml::parse(text, file)?;
    let (root, span) =
        (document.root_element(), |node: Node| Span::new(file, node.range().start..node.range().start + 1));
    if !root.has_tag_name("graphml") {
        return Err(Problem::error(span(root), "this is not GraphML, which begins with `<graphml>`"));
    }
    let all = |tag: &'static str| {
        root.descendants().filter(move |node| {
            node.has_tag_name(tag) && node.parent().is_some_and(|graph| graph.has_tag_name("graph"))
        })
    };
    if let Some(first) = all("hyperedge").next().filter(|_| of_edges) {
        problems.push(Problem::warning(span(first), "a tie is between two people, so hyperedges are left out"));
    }
    // igraph numbers its nodes, and keeps what they are known by in an attribute.
    let node_keys = Keys::new(root, "node", &[]);
    let mut names: BTreeMap<_, _> =
        all("node").map(|node| (node.attribute("id").unwrap_or_default(), node_keys.value(node, "name"))).collect();
    if names.values().filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().len() < names.len() {
        names.clear();
    }
    let (sort, fixed) = if of_edges {
        ("edge", &["first", "second", "source", "target", "direction"][..])
    } else {
        ("node", &["name", "id"][..])
    };
    let keys = Keys::new(root, sort, fixed);
    let columns = keys.names();
    let mut rows = vec![Row { cells: fixed.iter().chain(&columns).collect(), span: span(root) }];
    for element in all(sort) {
        let [id, source, target] = ["id", "source", "target"].map(|key| element.attribute(key).unwrap_or_default());
        let [name, first, second] = [id, source, target].map(|id| names.get(id).map_or(id, String::as_str));
        let usual = element.parent().and_then(|graph| graph.attribute("edgedefault"));
        let direction = element.attribute("directed").or(usual).unwrap_or_default();
        let mut cells =
            StringRecord::from(if of_edges { vec![first, second, source, target, direction] } else { vec![name, id] });
        cells.extend(columns.iter().map(|name| keys.value(element, name)));
        rows.push(Row { cells, span: span(element) });
    }
    Ok(rows)
}
