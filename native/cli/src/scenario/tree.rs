//! YAML or JSON as a tree in which every value keeps its text and its place.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};

use super::diagnostic::Diagnostic;
use super::document::{Document, Location};
use super::{limits, traps};

/// Cheap to clone: an alias shares the value of its anchor.
#[derive(Clone)]
pub struct Node {
    pub value: Value,
    pub location: Location,
    /// The number of nodes from here down, aliases expanded.
    size: usize,
    /// The levels of maps and lists from here down, aliases expanded.
    height: usize,
}

#[derive(Clone)]
pub enum Value {
    /// Nothing, `~`, or JSON's `null`.
    Empty,
    /// `plain` if it stood without quotes, where `5` may mean a number.
    Scalar {
        text: Rc<str>,
        plain: bool,
    },
    List(Rc<[Node]>),
    Map(Rc<[Entry]>),
}

#[derive(Clone)]
pub struct Entry {
    pub key: Rc<str>,
    pub key_spot: Location,
    pub value: Node,
}

impl Node {
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar { text, .. } = &self.value { Some(text) } else { None }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| &*entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.value, Value::Empty)
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.value, Value::Scalar { plain: true, .. })
    }

    /// Text that stood without quotes.
    pub fn plain(text: &str, location: Location) -> Self {
        Self::leaf(Value::Scalar { text: text.into(), plain: true }, location)
    }

    fn leaf(value: Value, location: Location) -> Self {
        Self { value, location, size: 1, height: 0 }
    }
}

pub fn parse(document: Rc<Document>) -> Result<Node, Diagnostic> {
    let options = granit_parser::options! { emit_unresolved_aliases: true, emit_anchor_events: true };
    let events = Parser::new_from_str_with_options(&document.text, options);
    Builder { document: &document, events, anchors: HashMap::new(), unused_anchors: BTreeMap::new(), values: 0 }.root()
}

struct Builder<'a> {
    document: &'a Rc<Document>,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    /// Anchors on scalars that no alias has named yet. `&Save game` would otherwise read as `game`.
    unused_anchors: BTreeMap<usize, Location>,
    values: usize,
}

impl<'a> Builder<'a> {
    fn root(mut self) -> Result<Node, Diagnostic> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => break,
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, location) => match self.node(event, location, 0)? {
                    node if node.is_empty() => {}
                    node if root.is_some() => {
                        return Err(node
                            .location
                            .error("a second YAML document starts here")
                            .help("keep one in a file"));
                    }
                    node => root = Some(node),
                },
            }
        }
        if let Some(location) = self.unused_anchors.values().next() {
            return Err(traps::indicator(location));
        }
        let start = Location { document: self.document.clone(), bytes: 0..0, line: 1, column: 1 };
        Ok(root.unwrap_or(Node::leaf(Value::Empty, start)))
    }

    fn next(&mut self) -> Result<(Event<'a>, Location), Diagnostic> {
        loop {
            match self.events.next_event().expect("nothing is read past the end of the stream") {
                Ok((Event::Anchor { anchor_id, .. }, span)) => {
                    if self.anchors.contains_key(&anchor_id) {
                        self.unused_anchors.insert(anchor_id, self.location(span));
                    }
                }
                Ok((event, span)) => {
                    return match span.tag_span() {
                        Some(tag) => Err(traps::indicator(&self.location(tag))),
                        None => Ok((event, self.location(span))),
                    };
                }
                Err(error) => return Err(traps::syntax(&error, &self.location(Span::empty(*error.marker())))),
            }
        }
    }

    fn location(&self, Span { start, end, .. }: Span) -> Location {
        let text = &self.document.text;
        let offset = |marker: Marker| text.floor_char_boundary(marker.byte_offset().unwrap_or(text.len()));
        let bytes = offset(start)..offset(end).max(offset(start));
        Location { document: self.document.clone(), bytes, line: start.line(), column: start.col() + 1 }
    }

    fn node(&mut self, event: Event<'a>, location: Location, depth: usize) -> Result<Node, Diagnostic> {
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar { value, style, .. } => {
                self.count(1, depth, &location)?;
                let plain = matches!(style, ScalarStyle::Plain { .. });
                let empty = matches!(style, ScalarStyle::Plain { implicit: true, .. })
                    || plain && (value.is_empty() || value == "~" || value == "null" && self.document.is_json());
                Node::leaf(if empty { Value::Empty } else { Value::Scalar { text: value.into(), plain } }, location)
            }
            Event::Alias { anchor_id, .. } => {
                self.unused_anchors.remove(&anchor_id);
                let node = self.anchors.get(&anchor_id).cloned();
                let node =
                    node.ok_or_else(|| location.error("an alias cannot stand within the value that it names"))?;
                self.count(node.size, depth + node.height, &location)?;
                Node { location, ..node }
            }
            Event::SequenceStart { .. } => {
                self.collection(location, depth + 1, |items| Ok(Value::List(items.into())))?
            }
            Event::MappingStart { .. } => self.collection(location, depth + 1, map)?,
            _ => return Err(traps::indicator(&location)),
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn collection(
        &mut self,
        mut location: Location,
        depth: usize,
        make: fn(Vec<Node>) -> Result<Value, Diagnostic>,
    ) -> Result<Node, Diagnostic> {
        self.count(1, depth, &location)?;
        let mut children = Vec::new();
        let end = loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, end) => break end,
                (event, location) => children.push(self.node(event, location, depth)?),
            }
        };
        children.iter().try_for_each(traps::cut_by_comment)?;
        let bracket = (!end.bytes.is_empty()).then_some(end.bytes.end);
        let last = bracket.or(children.last().map(|child| child.location.bytes.end));
        location.bytes.end = location.bytes.end.max(last.unwrap_or(0));
        let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
        let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
        Ok(Node { value: make(children)?, location, size, height })
    }

    fn count(&mut self, values: usize, depth: usize, location: &Location) -> Result<(), Diagnostic> {
        self.values += values;
        if depth > limits::NESTING {
            Err(traps::too_deep(location))
        } else if self.values > limits::VALUES {
            Err(location
                .error(format!("the file has more than {} values, once its aliases are expanded", limits::VALUES)))
        } else {
            Ok(())
        }
    }
}

/// Pairs up keys and values.
fn map(children: Vec<Node>) -> Result<Value, Diagnostic> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut lines = HashMap::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let Value::Scalar { text, .. } = key.value else {
            return Err(traps::odd_key(&key));
        };
        traps::odd_start(&key.location)?;
        let entry = Entry { key: text, key_spot: key.location, value };
        if let Some(previous) = entries.last() {
            traps::cut_by_comma(previous, &entry)?;
        }
        if let Some(line) = lines.insert(entry.key.clone(), entry.key_spot.line) {
            return Err(traps::duplicate(&entry, line));
        }
        entries.push(entry);
    }
    Ok(Value::Map(entries.into()))
}
