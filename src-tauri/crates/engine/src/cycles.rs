//! Finding cycles, and showing their paths.

use std::fmt::Display;

use petgraph::algo::{astar, tarjan_scc};
use petgraph::graphmap::{DiGraphMap, NodeTrait};

/// One cycle from each group of nodes that all lead to one another.
pub(crate) fn cycles<N: NodeTrait>(graph: &DiGraphMap<N, ()>) -> Vec<Vec<N>> {
    let cycle = |group: Vec<N>| {
        let first = *group.iter().min()?;
        astar(graph, first, |last| graph.contains_edge(last, first), |_| 1, |_| 0).map(|(_, path)| path)
    };
    tarjan_scc(graph).into_iter().filter_map(cycle).collect()
}

/// `a → b → a`, for the members `a` and `b`.
pub(crate) fn cycle_text(members: impl IntoIterator<Item: Display>) -> String {
    let mut names: Vec<_> = members.into_iter().map(|member| member.to_string()).collect();
    names.extend(names.first().cloned());
    names.join(" → ")
}
