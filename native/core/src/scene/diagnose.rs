//! Explains why a selector picks nothing, or why what it picks is of no use.

use statebridge_protocol::{Cause, Failure, FailureObject, Selector, SelectorFields, TextMatch, inline, quoted};

use super::naming::SelectorBuilder;
use super::{Freshness, Obstacle, Scene, nearest};
use crate::NodeId;

/// Objects named in one message.
const LISTED: usize = 5;
const COMPARED_PER_ROUND: usize = 64;

/// A failure that points at its targets.
pub(crate) fn about(targets: &[NodeId], cause: Cause, message: String) -> Failure {
    let objects = targets.iter().take(LISTED).map(|node| FailureObject { id: node.0.to_string(), is_cover: false });
    Failure { objects: objects.collect(), ..Failure::new(cause, message) }
}

impl Scene {
    pub fn blame(&self, node: NodeId, obstacle: &Obstacle) -> Failure {
        let mirror = self.mirror.borrow();
        let subject = if mirror.get(node).is_some() { mirror.path(node) } else { "the target".into() };
        let mut failure = about(&[node], obstacle.cause(), format!("{subject} {}", obstacle.predicate(&mirror, node)));
        if let Obstacle::Covered(cover) | Obstacle::Behind(cover) = obstacle {
            failure.objects.push(FailureObject { id: cover.0.to_string(), is_cover: true });
        }
        failure
    }

    pub fn list_paths(&self, nodes: &[NodeId]) -> String {
        let paths: Vec<_> = nodes.iter().take(LISTED).map(|node| self.path(*node)).collect();
        paths.join(", ") + if nodes.len() > LISTED { " and more" } else { "" }
    }

    /// `nodes` may be only the first few matches.
    pub async fn ambiguity(&self, selector: &Selector, nodes: &[NodeId]) -> Failure {
        let count = if nodes.len() > LISTED { format!("more than {LISTED}") } else { nodes.len().to_string() };
        let mut message = format!("{selector} is ambiguous: it matches {count} objects. Narrow it to one of them:");
        let mut names = SelectorBuilder::new(self);
        for node in self.in_hierarchy_order(nodes.to_vec()).await.into_iter().take(LISTED) {
            let own = names.name(node).await.map(|own| format!("{own} picks ")).unwrap_or_default();
            let mirror = self.mirror.borrow();
            let mut labels = [node].into_iter().chain(mirror.descendants(node)).filter(|id| mirror.is_active(*id));
            let label = labels.find_map(|id| mirror.text(id)).map(|text| format!(", which reads {}", quoted(text)));
            message += &format!("\n{own}{}{}", mirror.path(node), label.unwrap_or_default());
        }
        about(nodes, Cause::Ambiguous, message + if nodes.len() > LISTED { "\nand more" } else { "" })
    }

    /// Says why `selector` has no active match. It makes a complete scan.
    /// With `other_text_is_absent`, an object that reads otherwise is taken for another object.
    pub async fn absence(&self, selector: &Selector, other_text_is_absent: bool) -> Failure {
        self.scan(true).await;

        if let Err(reason) =
            self.numbers.either_way(async || self.select(selector, Freshness::Cached).await.is_empty()).await
        {
            return Failure::new(Cause::UnclearNumber, reason);
        }
        let mut inactive = self.select(selector, Freshness::WithInactive).await;
        inactive.retain(|node| !self.mirror.borrow().is_active(*node));
        let inactive = inactive.first().map(|node| self.blame(*node, &self.inactivity(*node)));
        if !other_text_is_absent && let Some(actual) = self.other_state(selector).await {
            let inactive = inactive.map(|failure| format!("{}, and ", failure.message)).unwrap_or_default();
            let message = format!("{selector} does not match: {inactive}{actual}");
            return about(&self.named_by(selector).await, Cause::Mismatch, message);
        }
        if let Some(failure) = inactive {
            return failure;
        }
        let hint = match self.near_miss(selector).await {
            Some(hint) => format!("; {hint}"),
            None => self.near_names(selector).await + &self.near_sprites(selector).await,
        };
        Failure::new(Cause::Absent, format!("{selector} is absent{hint}"))
    }

    /// The active objects that a selector names, whatever it asks of their state. A text alone names no object.
    pub async fn named_by(&self, selector: &Selector) -> Vec<NodeId> {
        let (text, number, enabled, sorting_order, value, sprite) = Default::default();
        let fields =
            SelectorFields { text, number, enabled, sorting_order, value, sprite, ..SelectorFields::clone(selector) };
        let is_named = fields.name.is_some() || fields.path.is_some() || fields.tag.is_some();
        match Selector::try_from(fields).ok().filter(|_| is_named) {
            Some(wider) => self.select(&wider, Freshness::Cached).await,
            None => Vec::new(),
        }
    }

    /// What the object shows, if it is there and that is not what is asked for.
    async fn other_state(&self, selector: &Selector) -> Option<String> {
        let fields = SelectorFields { value: None, sprite: None, ..SelectorFields::clone(selector) };
        let wider = Selector::try_from(fields).ok().filter(|wider| wider != selector);
        let Some(wider) = wider else { return self.other_text(selector).await };
        let Some(node) = self.select(&wider, Freshness::Cached).await.first().copied() else {
            return self.other_text(&wider).await;
        };
        let (path, state) = (self.path(node), self.status(node).await.ok()?);
        Some(match (&selector.value, self.sprites(&[node]).await.pop().flatten()) {
            (Some(test), _) if !self.control_fits(test, node, &state).await => {
                match self.control_value(node, &state).await {
                    Some(value) => {
                        format!("{path} has the value {}, not {}", inline(&value), self.numbers.describe_value(test))
                    }
                    None => format!("{path} has no value"),
                }
            }
            (_, Some(sprite)) => format!("{path} shows the sprite {}", inline(&sprite)),
            (_, None) => format!("{path} shows no sprite of its own; `has` can test one below it"),
        })
    }

    /// What the object reads, if it is there and its text or number is not the one that is asked for.
    async fn other_text(&self, selector: &Selector) -> Option<String> {
        let asks = |selector: &Selector| selector.text.is_some() || selector.number.is_some();
        let without = |change: &dyn Fn(&mut SelectorFields)| {
            let mut fields = SelectorFields::clone(selector);
            change(&mut fields);
            Selector::try_from(fields).ok()
        };
        if asks(selector) {
            let any_state = without(&|it| (it.enabled, it.sorting_order) = (None, None))?;
            let node = *self.named_by(selector).await.first()?;
            let is_other = self.select(&any_state, Freshness::Cached).await.is_empty();
            return is_other.then(|| self.actual_text(selector, node));
        }
        // Of several owners, as with the rows of a list, `has` picks one; of a single owner, it is a test.
        let has = selector.has.as_ref().filter(|has| asks(has))?;
        let [owner] = self.named_by(&without(&|it| it.has = None)?).await[..] else { return None };
        let is_below = |node: &NodeId| *node != owner && self.is_within(*node, owner);
        if self.select(has, Freshness::Cached).await.iter().any(is_below) {
            return None;
        }
        let labels = match (&has.name, &has.path, &has.tag) {
            (None, None, None) => self.mirror.borrow().descendants(owner).collect(),
            _ => self.named_by(has).await,
        };
        let label = labels.into_iter().filter(is_below).find(|node| self.mirror.borrow().text(*node).is_some())?;
        Some(self.actual_text(has, label))
    }

    /// Finds the one test without which the selector would match, and says what is there instead.
    async fn near_miss(&self, selector: &Selector) -> Option<String> {
        type Relax = fn(&mut SelectorFields);
        let relaxations: [(&str, Relax); 9] = [
            ("nth", |it| it.nth = None),
            ("text", |it| (it.text, it.number) = (None, None)),
            ("enabled", |it| it.enabled = None),
            ("sorting_order", |it| it.sorting_order = None),
            ("tag", |it| it.tag = None),
            ("component", |it| it.component = None),
            ("has", |it| it.has = None),
            ("within", |it| it.within = None),
            ("path", |it| it.path = it.path.take().and_then(|path| path.segments().last()?.pattern.parse().ok())),
        ];
        for (test, relax) in relaxations {
            let mut fields = SelectorFields::clone(selector);
            relax(&mut fields);
            let Some(wider) = Selector::try_from(fields).ok().filter(|wider| wider != selector) else { continue };
            let nodes = self.select(&wider, Freshness::Cached).await;
            let Some(first) = nodes.first().copied() else { continue };
            let path = self.path(first);
            let relative = if test == "has" { &selector.has } else { &selector.within };
            return Some(match (test, relative) {
                ("nth", _) => format!("there are {} matches, and `nth` counts from 0", nodes.len()),
                ("text", _) => self.actual_text(selector, first),
                ("enabled", _) => {
                    format!("{path} is {}", if selector.enabled == Some(true) { "disabled" } else { "enabled" })
                }
                ("sorting_order", _) => {
                    format!("{path} has sorting order {}", self.status(first).await.ok()?.status.sorting_order)
                }
                ("within" | "has", Some(relative)) if self.select(relative, Freshness::Cached).await.is_empty() => {
                    format!("`{test}` matches nothing: {}", Box::pin(self.absence(relative, false)).await.message)
                }
                ("within" | "path", _) => {
                    format!("it exists elsewhere: {}{}", self.list_paths(&nodes), self.near_names(selector).await)
                }
                _ => format!("`{test}` rules out {}", self.list_paths(&nodes)),
            });
        }
        None
    }

    fn actual_text(&self, selector: &Selector, node: NodeId) -> String {
        let mirror = self.mirror.borrow();
        let path = mirror.path(node);
        let wanted = selector.number.as_ref().filter(|test| test.remembered().next().is_some());
        let text = selector.text.as_ref().filter(|test| test.remembered().is_some());
        let wanted =
            wanted.map(|test| self.numbers.describe_number(test)).or(text.map(|test| self.numbers.describe_text(test)));
        let wanted = wanted.map(|wanted| format!(", not {wanted}")).unwrap_or_default();
        match (mirror.text(node), mirror.descendants(node).find_map(|id| mirror.text(id))) {
            (Some(text), _) => format!("{path} reads {}{wanted}", quoted(text)),
            (None, Some(below)) => {
                format!("{path} has no text of its own; its label reads {}, which `has` can test", quoted(below))
            }
            (None, None) => format!("{path} has no text"),
        }
    }

    async fn near_sprites(&self, selector: &Selector) -> String {
        let Some(TextMatch::Exact(wanted)) = &selector.sprite else { return String::new() };
        let active: Vec<_> = self.mirror.borrow().all().filter(|node| self.mirror.borrow().is_active(*node)).collect();
        let shown = self.sprites(&active).await;
        let near = nearest(wanted, shown.iter().flatten().map(String::as_str));
        if near.is_empty() { String::new() } else { format!("; near sprites: {}", inline(&near)) }
    }

    async fn near_names(&self, selector: &Selector) -> String {
        let (kind, wanted, known) = match self.names_to_compare(selector) {
            Ok(comparison) => comparison,
            Err(hint) => return hint,
        };
        let mut near = Vec::new();
        for chunk in known.chunks(COMPARED_PER_ROUND) {
            self.pause_if_due().await;
            self.engine.budget.spend_on_queries(chunk.len());
            near = nearest(wanted, chunk.iter().map(String::as_str).chain(near));
        }
        let near: Vec<_> = near.iter().map(inline).collect();
        if near.is_empty() { String::new() } else { format!("; near {kind}: {}", near.join(", ")) }
    }

    /// What they are, the one that is not there, and those that are. Fails with the hint if that needs no comparing.
    fn names_to_compare<'s>(&self, selector: &'s Selector) -> Result<(&'static str, &'s str, Vec<String>), String> {
        let mirror = self.mirror.borrow();
        self.engine.budget.spend_on_objects(mirror.names().len());
        let segments = selector.path.iter().flat_map(|path| path.segments());
        let unknown = segments.filter(|it| !mirror.names().any(|name| it.matches(name))).map(|it| it.pattern.as_str());
        match (unknown.chain(selector.name.as_deref()).next(), &selector.text) {
            (Some(name), _) => {
                let whole =
                    selector.path.as_ref().map(|path| path.as_str()).filter(|path| mirror.named(path).next().is_some());
                if let Some(whole) = whole {
                    return Err(format!("; to match a name with `/` in it, write {{name: {}}}", quoted(whole)));
                }
                let as_text = TextMatch::Exact(name.into());
                if mirror.labels().any(|(id, label)| mirror.is_active(id) && as_text.holds(&label.text)) {
                    return Err(format!("; to match the label that reads so, write {{text: {}}}", inline(&name)));
                }
                Ok(("names", name, mirror.names().map(String::from).collect()))
            }
            (None, Some(TextMatch::Exact(text) | TextMatch::Contains { contains: text })) => {
                let shown = mirror.labels().filter(|(id, _)| mirror.is_active(*id));
                Ok(("texts", text, shown.map(|(_, label)| label.text.clone()).collect()))
            }
            (None, Some(test)) if test.remembered().is_some() => {
                Err(format!("; no label reads {}", self.numbers.describe_text(test)))
            }
            _ => Err(String::new()),
        }
    }
}
