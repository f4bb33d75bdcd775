//! The names of Kubernetes resources.

use crate::list::has;

/// Each kind, and its other names besides a plural in `s`.
const KINDS: &[(&str, &str)] = &[
    ("certificatesigningrequest", "csr"),
    ("clusterrole", ""),
    ("clusterrolebinding", ""),
    ("configmap", "cm"),
    ("cronjob", "cj"),
    ("customresourcedefinition", "crd crds"),
    ("daemonset", "ds"),
    ("deployment", "deploy"),
    ("endpoint", "ep"),
    ("event", "ev"),
    ("horizontalpodautoscaler", "hpa"),
    ("ingress", "ing ingresses"),
    ("job", ""),
    ("limitrange", "limits"),
    ("namespace", "ns"),
    ("networkpolicy", "netpol networkpolicies"),
    ("node", "no"),
    ("persistentvolume", "pv"),
    ("persistentvolumeclaim", "pvc"),
    ("pod", "po"),
    ("poddisruptionbudget", "pdb"),
    ("priorityclass", "pc priorityclasses"),
    ("replicaset", "rs"),
    ("replicationcontroller", "rc"),
    ("resourcequota", "quota"),
    ("role", ""),
    ("rolebinding", ""),
    ("secret", ""),
    ("service", "svc"),
    ("serviceaccount", "sa"),
    ("statefulset", "sts"),
    ("storageclass", "sc storageclasses"),
];

/// The words in an operand such as `ns/prod` or `pods,svc`, with each kind by its usual name.
pub(in crate::programs) fn kinds_and_name(operand: &str) -> Vec<&str> {
    let (kinds, name) = match operand.split_once('/') {
        Some((kinds, name)) => (kinds, Some(name)),
        None => (operand, None),
    };
    kinds.split(',').map(usual_kind).chain(name).collect()
}

/// A kind may be in any case, and may name its API group, as in `Deployments.apps`.
fn usual_kind(spelt: &str) -> &str {
    let bare = spelt.split('.').next().unwrap_or(spelt).to_lowercase();
    let singular = bare.strip_suffix('s').unwrap_or(&bare);
    KINDS
        .iter()
        .find(|(kind, others)| {
            *kind == bare || *kind == singular || (!bare.is_empty() && has(others, &bare))
        })
        .map_or(spelt, |(kind, _)| kind)
}
