//! The resources that are checked together, indexed so that no rule compares each with every other.

use aileron_model::link::{ResourceId, UNSTATED_GVC};
use foldhash::{HashMap, HashSet};

use crate::cursor::Cursor;
use crate::manifest::Manifest;

pub(crate) struct Set<'s, 'a> {
    members: &'s [Manifest<'a>],
    by_id: Index<'s>,
    by_reference: Index<'s>,
    /// The same for the policies on secrets alone, and for those of them that name no secret.
    secret_policies: Index<'s>,
    broad_policies: Index<'s>,
    /// The members of each kind in each org and GVC, in the order written.
    peers: HashMap<Key<'s>, Vec<usize>>,
    gvcs: HashSet<&'s str>,
}

impl<'s, 'a> Set<'s, 'a> {
    pub fn new(members: &'s [Manifest<'a>]) -> Set<'s, 'a> {
        let gvcs = members.iter().filter_map(|member| member.id.gvc.as_deref()).collect();
        let (by_id, by_reference, secret_policies, broad_policies, peers) = Default::default();
        let mut set = Set { members, gvcs, by_id, by_reference, secret_policies, broad_policies, peers };
        set.by_id.0.reserve(2 * members.len());
        set.by_reference.0.reserve(2 * members.len());
        for (index, member) in members.iter().enumerate() {
            let id = member.id;
            set.by_id.insert(id, index);
            set.peers.entry((id.kind.name, &id.org, id.gvc.as_deref())).or_default().push(index);
            let is_on_secrets = member.get("targetKind").is("secret");
            let is_broad = is_on_secrets && (member.get("target").exists() || member.get("targetQuery").exists());
            for reference in &member.references {
                set.by_reference.insert(&reference.target, index);
                if is_on_secrets {
                    set.secret_policies.insert(&reference.target, index);
                }
                if is_broad {
                    set.broad_policies.insert(&reference.target, index);
                }
            }
        }
        set
    }

    pub fn find(&self, id: &ResourceId) -> Option<&'s Manifest<'a>> {
        self.by_id.matching(id).next().map(|index| &self.members[index])
    }

    /// The member that a link or URI names, if it is of this kind.
    pub fn target(&self, from: &Manifest, link: Cursor, kind: &str) -> Option<&'s Manifest<'a>> {
        self.find(&from.resolve(link).filter(|id| id.kind.name == kind)?)
    }

    /// The GVC that holds a resource.
    pub fn gvc_of(&self, id: &ResourceId) -> Option<&'s Manifest<'a>> {
        self.find(&id.parent()?)
    }

    /// The members that refer to a resource.
    pub fn referrers<'q>(&'q self, id: &'q ResourceId) -> impl Iterator<Item = &'q Manifest<'q>> {
        self.members_in(&self.by_reference, id)
    }

    /// The policies on secrets that name a secret or a principal.
    pub fn secret_policies<'q>(&'q self, id: &'q ResourceId) -> impl Iterator<Item = &'q Manifest<'q>> {
        self.members_in(&self.secret_policies, id)
    }

    /// Those of a principal that have `target` or `targetQuery`.
    pub fn broad_policies<'q>(&'q self, id: &'q ResourceId) -> impl Iterator<Item = &'q Manifest<'q>> {
        self.members_in(&self.broad_policies, id)
    }

    fn members_in<'q>(&'q self, index: &'q Index<'q>, id: &'q ResourceId) -> impl Iterator<Item = &'q Manifest<'q>> {
        let members: &'q [Manifest<'q>] = self.members;
        index.matching(id).map(move |index| &members[index])
    }

    /// Whether some member is in a GVC of this name, or may be.
    pub fn uses_gvc(&self, name: &str) -> bool {
        self.gvcs.contains(name) || self.gvcs.contains(UNSTATED_GVC)
    }

    /// The names of the members with the same kind, org and GVC.
    pub fn peer_names<'q>(&'q self, id: &'q ResourceId) -> impl Iterator<Item = &'q str> {
        self.peers_of(id).iter().map(|index| self.members[*index].id.name.as_str())
    }

    fn peers_of<'q>(&'q self, id: &'q ResourceId) -> &'q [usize] {
        let peers: &'q HashMap<Key<'q>, Vec<usize>> = &self.peers;
        peers.get(&(id.kind.name, id.org.as_str(), id.gvc.as_deref())).map_or(&[], Vec::as_slice)
    }

    /// Whether exactly `count` members of the same kind, org and GVC come before this one.
    pub fn is_at_index(&self, id: &ResourceId, count: usize) -> bool {
        self.peers_of(id).get(count).is_some_and(|index| self.members[*index].id == id)
    }
}

/// Whether two ids can mean the same resource. An org or GVC that is not stated can be any.
pub fn may_be_same(one: &ResourceId, other: &ResourceId) -> bool {
    one.kind == other.kind
        && one.name == other.name
        && may_be_same_org(&one.org, &other.org)
        && !in_different_gvcs(one, other)
}

pub(crate) fn in_different_gvcs(one: &ResourceId, other: &ResourceId) -> bool {
    one.stated_gvc().zip(other.stated_gvc()).is_some_and(|(one, other)| one != other)
}

fn may_be_same_org(one: &str, other: &str) -> bool {
    one == other || one.is_empty() || other.is_empty()
}

/// Members by kind, name and GVC. Each is under `None` too, for looking in every GVC.
#[derive(Default)]
struct Index<'s>(HashMap<Key<'s>, Vec<(&'s str, usize)>>);

type Key<'s> = (&'static str, &'s str, Option<&'s str>);

impl<'s> Index<'s> {
    fn insert(&mut self, id: &'s ResourceId, member: usize) {
        for gvc in [None].into_iter().chain(id.gvc.as_deref().map(Some)) {
            let members = self.0.entry((id.kind.name, &id.name, gvc)).or_default();
            if members.last() != Some(&(&id.org, member)) {
                members.push((&id.org, member));
            }
        }
    }

    fn matching<'q>(&'q self, id: &'q ResourceId) -> impl Iterator<Item = usize> + 'q {
        let map: &'q HashMap<Key<'q>, Vec<(&'q str, usize)>> = &self.0;
        let gvcs = [id.stated_gvc()].into_iter().chain(id.stated_gvc().map(|_| Some(UNSTATED_GVC)));
        let members = gvcs.filter_map(move |gvc| map.get(&(id.kind.name, &id.name, gvc))).flatten();
        members.filter(|(org, _)| may_be_same_org(org, &id.org)).map(|(_, member)| *member)
    }
}
