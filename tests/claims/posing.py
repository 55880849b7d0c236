from proofs.claims.problem import conditions_of, pose, relations_of


def posed(claim, assume=()):
    """The problems that ``check`` would make of a claim."""
    return [pose(relation, conditions_of(assume)) for relation in relations_of(claim)]
