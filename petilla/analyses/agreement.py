def defaults(study):
    return []
