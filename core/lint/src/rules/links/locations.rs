//! The locations that the platform's documentation lists. It enables others on request.

use crate::spelling::nearest;

const OFFERED: &str = "aws-ap-northeast-1 aws-ap-northeast-2 aws-ap-northeast-3 aws-ap-south-1 aws-ap-southeast-1 \
    aws-ap-southeast-2 aws-ca-central-1 aws-eu-central-1 aws-eu-north-1 aws-eu-west-1 aws-eu-west-2 aws-eu-west-3 \
    aws-il-central-1 aws-sa-east-1 aws-us-east-1 aws-us-east-2 aws-us-west-1 aws-us-west-2 azure-centralus \
    azure-eastus azure-eastus2 azure-southcentralus gcp-asia-east1 gcp-asia-east2 gcp-asia-northeast1 \
    gcp-asia-northeast2 gcp-asia-northeast3 gcp-asia-south1 gcp-asia-south2 gcp-asia-southeast1 gcp-asia-southeast2 \
    gcp-australia-southeast1 gcp-australia-southeast2 gcp-europe-central2 gcp-europe-north1 gcp-europe-west1 \
    gcp-europe-west2 gcp-europe-west3 gcp-europe-west4 gcp-europe-west6 gcp-me-west1 gcp-northamerica-northeast1 \
    gcp-northamerica-northeast2 gcp-southamerica-east1 gcp-us-central1 gcp-us-east1 gcp-us-east4 gcp-us-west1 \
    gcp-us-west2 gcp-us-west3";

/// The names of the locations that every org may use.
pub fn offered_locations() -> impl Iterator<Item = &'static str> {
    OFFERED.split(' ')
}

pub fn is_offered(name: &str) -> bool {
    OFFERED.split(' ').any(|offered| offered == name)
}

/// The location that an unknown name is a typo of. One with another number or area code is more likely a real region.
pub fn correction(name: &str) -> Option<&'static str> {
    if is_offered(name) {
        return None;
    }
    if let Some(with_cloud) =
        OFFERED.split(' ').find(|known| known.split_once('-').is_some_and(|(_, rest)| rest == name))
    {
        return Some(with_cloud);
    }
    let is_sibling = |known: &str| {
        let is_code = |one: &str, other: &str| one.len() == 2 && other.len() == 2;
        let (ours, theirs) = (name.split('-'), known.split('-'));
        let stem = |word: &'_ str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        ours.clone().count() == theirs.clone().count()
            && name.ends_with(|c: char| c.is_ascii_digit())
            && ours.zip(theirs).all(|(one, other)| stem(one) == stem(other) || is_code(one, other))
    };
    let meant = nearest(name, OFFERED.split(' '))?;
    if OFFERED.split(' ').any(is_sibling) { None } else { Some(meant) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_a_region_that_is_not_listed() {
        for slip in ["aws-eu-central1", "eu-central-1", "aws-eu-centrl-1", "AWS-eu-central-1"] {
            assert_eq!(correction(slip), Some("aws-eu-central-1"), "{slip}");
        }
        for name in ["aws-eu-central-1", "aws-eu-central-2", "aws-me-central-1", "gcp-us-east5", "our-basement"] {
            assert_eq!(correction(name), None, "{name}");
        }
    }
}
