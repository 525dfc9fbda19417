"""Every measure, declared once.

A pattern stands for all the names that its `{axes}` spell, and is the key under which `measure` finds the values.
"""

from typing import NamedTuple

PARTS = ("axon", "dendrite", "cell")
NEURITES = {"axon": "Axon", "dendrite": "Dendrites"}
LAST_ORDER = 30
SHOLL_STEP, SHOLL_SHELLS = 20, 60
COLUMN_WIDTH = 300
SHORT_TERMINAL, VERTICAL_DEGREES = 50, 30
SPLINE_REACH = 20
BOX_GRIDS = (2, 4, 8, 16, 32, 64)
SAMPLE_STEP, CROWDING_CUBE = 5, 50
PERCENTILES = (5, 25, 50, 75, 95)
REACHES = (50, 100, 200, 300, 400, 500)
SECTORS = 12
COLLATERAL_SIZES = (10, 20, 40, 80, 160, 320, 640)
SPANS, LOCAL_SPAN = (10, 20, 40, 80, 160, 320), 20
TWIG, TRUNK = 80, 200
NEAR, FAR = 100, 250
BANDS = (50, 100, 200)
HEADING_REACH = 40
PROFILE_STEP = 25
_MAP_RISES = (25, 50, 75, 100, 150, 200, 250, 300, 400, 500, 600, 800, 1000)
MAP_HEIGHTS = (*(-rise for rise in reversed(_MAP_RISES)), 0, *_MAP_RISES)
MAP_WIDTHS = (0, 25, 50, 75, 100, 150, 200, 300, 400, 600)
PROFILE_HEIGHTS = tuple(range(MAP_HEIGHTS[0], MAP_HEIGHTS[-1] + 1, PROFILE_STEP))
PROFILE_WIDTHS = tuple(range(0, MAP_WIDTHS[-1] + 1, PROFILE_STEP))


class Axis(NamedTuple):
    """What a `{field}` ranges over: its spelling in names, and its wording in definitions."""

    labels: dict[str, str]
    is_vertical: bool = False  # upside down, the labels come in reverse


def _numbers(values: range | tuple[int, ...]) -> dict[str, str]:
    return {str(value): str(value) for value in values}


def _heights(values: tuple[int, ...]) -> Axis:
    labels = {f"{'down_' if y < 0 else 'up_' if y else ''}{abs(y)}": f"{y:+d}" if y else "0" for y in values}
    return Axis(labels, is_vertical=True)


_RADII = range(SHOLL_STEP, SHOLL_STEP * SHOLL_SHELLS + 1, SHOLL_STEP)
_SECTOR = 180 // SECTORS

AXES = {
    "statistic": Axis({"mean": "mean", "median": "median", "sd": "sample standard deviation"}),
    "order": Axis(_numbers(range(1, LAST_ORDER + 1)) | {f"over_{LAST_ORDER}": f"over {LAST_ORDER}"}),
    "vertex": Axis({"va": "both daughters end", "vb": "just one daughter ends", "vc": "neither daughter ends"}),
    "angle": Axis({"planar": "chords", "local": "pieces next to the node", "spline": "smoothed tangents"}),
    "radius": Axis(_numbers(_RADII)),
    "shell": Axis(
        {str(r): f"{r - SHOLL_STEP} to {r}" for r in _RADII} | {f"over_{_RADII[-1]}": f"{_RADII[-1]} or more"}
    ),
    "shell50": Axis({str(r): f"{r - 50} to {r}" for r in (50, 100, 150)}),
    "shell100": Axis({str(r): f"{r - 100} to {r}" for r in (100, 200, 300)}),
    "step": Axis(_numbers((50, 100))),
    "hull": Axis({"hull": "all points", "ending_hull": "the endings"}),
    "extent": Axis({"width": "x", "height": "y", "depth": "z"}),
    "side": Axis({"below": "below", "above": "above"}, is_vertical=True),
    "reach": Axis(_numbers(REACHES)),
    "end": Axis({"bottom": "lowest", "top": "highest"}, is_vertical=True),
    "percent": Axis(_numbers(PERCENTILES)),
    "level": Axis(_numbers(PERCENTILES), is_vertical=True),
    "sector": Axis({str(a + _SECTOR): f"{a} to {a + _SECTOR}" for a in range(0, 180, _SECTOR)}, is_vertical=True),
    "neurite": Axis(NEURITES),
    "size": Axis(_numbers(COLLATERAL_SIZES)),
    "span": Axis(_numbers(SPANS)),
    "rank": Axis({"twig": f"under {TWIG}", "trunk": f"at least {TRUNK}"}),
    "zone": Axis(
        {
            "near": f"under {NEAR} µm",
            "midway": f"{NEAR} to {FAR} µm",
            "far": f"{FAR} µm or more",
            "overall": "any distance",
        }
    ),
    "band": Axis(_numbers(BANDS)),
    "poles": Axis({"unipolarity": "angle", "bipolarity": "doubled angle"}),
    "y": _heights(MAP_HEIGHTS),
    "x": Axis(_numbers(MAP_WIDTHS)),
    "height": _heights(PROFILE_HEIGHTS),
    "width": Axis(_numbers(PROFILE_WIDTHS)),
}


class Declaration(NamedTuple):
    """A measure, or a block of them. `undefined` says when there is no value, besides an arbor's being absent."""

    pattern: str
    unit: str
    definition: str
    undefined: str = ""
    is_signed_height: bool = False  # upside down, the value is negated


class Family(NamedTuple):
    """Measures that belong together. Those of an arbor exist for each of `PARTS`, with that prefix."""

    name: str
    declarations: tuple[Declaration, ...]
    is_of_arbor: bool = True


D = Declaration
FEW = "there is none to measure, or only one for a standard deviation"
NO_RADII = "the tracing has no diameters"
NO_FORK = "no node has exactly two daughters"
NO_OUTLINE = "the soma has no traced outline"
FLAT = "the points lie in one line, or for the 3D hull in one plane"
NO_LAYER = "the cell's attributes give neither the layer's bounds nor its thickness"
NOT_BOTH = "the cell lacks an axon or dendrites"
ABSENT = "the cell lacks that arbor"
NO_STRETCH = f"{ABSENT}, or any such stretch"
NO_DIRECTION = f"{NOT_BOTH}, or the point lies at the soma's centre in x–y"
LOCAL = f"stretches of {LOCAL_SPAN} µm"
HEADING = f"the direction from the soma to {HEADING_REACH} µm along the axon's first segment, or to its end"

# fmt: off
MORPHOMETRICS = (
    Family("Counts and lengths", (
        D("total_length", "µm", "length of cable, without the links from the soma"),
        D("tree_count", "count", "trees: those that leave the soma or another arbor, and loose pieces"),
        D("node_count", "count", "nodes (branch points)"),
        D("ending_count", "count", "endings (tips)"),
        D("segment_count", "count", "segments, each running from a tree's start or a node to a node or an ending"),
        D("piece_count", "count", "pieces between consecutive traced points"),
        D("mean_tree_length", "µm", "total length / trees"),
        D("node_density", "1/µm", "nodes / total length"),
        D("max_branch_order", "count", "most nodes between a tree's start and a segment (highest order − 1)"),
    )),
    Family("Thickness", (
        D("total_surface", "µm²", "side area of the pieces, as cylinders of their far point's diameter", NO_RADII),
        D("total_volume", "µm³", "volume of the pieces, as cylinders of their far point's diameter", NO_RADII),
        D("length_to_surface", "1/µm", "total length / total surface", NO_RADII),
        D("mean_diameter", "µm", "mean diameter of the pieces", NO_RADII),
        D("rall_ratio", "ratio", "mean over bifurcations of (d1^1.5 + d2^1.5) / dp^1.5", f"{NO_FORK}, or {NO_RADII}"),
    )),
    Family("Segments", (
        D("segment_length_{statistic}", "µm", "{statistic} of segment length", FEW),
        D("terminal_length_{statistic}", "µm", "{statistic} of the length of segments that end", FEW),
        D("inner_length_{statistic}", "µm", "{statistic} of the length of segments that branch", FEW),
        D("segment_tortuosity_{statistic}", "ratio", "{statistic} over segments of path / chord", FEW),
        D("node_tortuosity_{statistic}", "ratio",
          "{statistic} over nodes of path / straight distance from their tree's start", FEW),
        D("contraction", "ratio", "mean over segments of chord / path"),
        D("partition_asymmetry", "ratio",
          "mean over bifurcations of abs(n1 − n2) / (n1 + n2 − 2) on ending counts, 0 for two endings", NO_FORK),
    )),
    Family("Segments by order", (
        D("segment_count_order_{order}", "count", "segments of centrifugal order {order}"),
        D("node_count_order_{order}", "count", "nodes that close a segment of order {order}"),
        D("ending_count_order_{order}", "count", "endings that close a segment of order {order}"),
        D("length_order_{order}", "µm", "total length of the segments of order {order}"),
        D("segment_length_{statistic}_order_{order}", "µm", "{statistic} of segment length at order {order}", FEW),
    )),
    Family("Vertices", (
        D("{vertex}_count", "count", "bifurcations where {vertex}"),
        D("multifurcation_count", "count", "nodes with three daughters or more"),
        D("vertex_ratio", "ratio", "Va / Vb", "there is no Vb node"),
        D("{vertex}_count_order_{order}", "count", "bifurcations of order {order} where {vertex}"),
    )),
    Family("Branch angles", (
        D("{angle}_angle_{statistic}", "°", "{statistic} of the turn from parent to daughter, between {angle}", FEW),
        D("{angle}_angle_{statistic}_order_{order}", "°",
          "{statistic} of the turn from parent to a daughter of order {order}, between {angle}", FEW),
    )),
    Family("Angles between daughters", (
        D("{angle}_daughter_angle_{statistic}", "°",
          "{statistic} over bifurcations of the angle between the two daughters' {angle}", FEW),
    )),
    Family("Extent", (
        D("{extent}", "µm", "range along {extent} of the central 95% of points"),
        D("full_{extent}", "µm", "range along {extent} of all points"),
        D("max_euclidean_distance", "µm", "greatest straight distance from the soma's centre"),
        D("max_path_distance", "µm", "greatest distance from the soma along the cable"),
        D("mean_euclidean_distance", "µm", "mean straight distance of the cable from the soma's centre"),
        D("mean_path_distance", "µm", "mean distance of the cable from the soma, along the cable"),
    )),
    Family("Convex hulls", (
        D("{hull}_area", "µm²", "area of the convex hull of {hull} in the x–y plane", FLAT),
        D("{hull}_perimeter", "µm", "perimeter of the convex hull of {hull} in the x–y plane", FLAT),
        D("{hull}_volume", "µm³", "volume of the 3D convex hull of {hull}", FLAT),
        D("{hull}_surface", "µm²", "surface of the 3D convex hull of {hull}", FLAT),
        D("length_per_hull_area", "1/µm", "total length / area of the hull of all points", FLAT),
    )),
    Family("Sholl", (
        D("sholl_crossings_{radius}", "count", "pieces with just one end inside the sphere of {radius} µm"),
        D("sholl_endings_{shell}", "count", "endings {shell} µm from the soma's centre"),
        D("sholl_nodes_{shell}", "count", "nodes {shell} µm from the soma's centre"),
        D("sholl_length_{shell}", "µm", "length of cable {shell} µm from the soma's centre"),
    )),
    Family("Sholl summaries", (
        D("sholl_peak", "count", f"most crossings of any sphere, in steps of {SHOLL_STEP} µm"),
        D("sholl_peak_radius", "µm", "radius of the first sphere with the most crossings", "no sphere is crossed"),
        D("sholl{step}_sections", "count", "shells of {step} µm that hold cable"),
        D("sholl{step}_length_density", "µm", "total length / shells of {step} µm that hold cable"),
        D("sholl{step}_node_density", "ratio", "nodes / shells of {step} µm that hold cable"),
        D("sholl50_share_{shell50}", "share", "length {shell50} µm from the soma's centre / total length"),
        D("sholl100_share_{shell100}", "share", "length {shell100} µm from the soma's centre / total length"),
    )),
    Family("Fractal dimension", (
        D("box_dimension", "ratio", "slope of log cubes that hold cable against log cubes along the longest side, "
          f"from {BOX_GRIDS[0]} to {BOX_GRIDS[-1]}"),
        D("branch_fractal_dimension", "ratio",
          "mean over segments of the slope of log path against log straight distance from the segment's start",
          "no segment has three pieces"),
    )),
    Family("Fan-in", (
        D("fan_in_length", "µm", "length once each point is mapped to (distance from the vertical axis, height)"),
        D("torsion_ratio", "ratio", "total length / fan-in length", "the fan-in diagram has no length"),
        D("fan_in_share_{sector}", "share", "length seen from the soma at {sector}° from straight up / total length"),
    )),
    Family("Column and layer", (
        D("outside_column_share", "share",
          f"length outside the upright cylinder {COLUMN_WIDTH} µm wide around the soma / total length"),
        D("outside_column_share_xy", "share",
          f"length over {COLUMN_WIDTH // 2} µm left or right of the soma, as raters see it / total length"),
        D("outside_layer_share", "share", "length outside the soma's layer / total length", NO_LAYER),
        D("{side}_layer_share", "share", "length {side} the soma's layer / total length", NO_LAYER),
        D("{side}_soma_share", "share", "length {side} the soma's centre / total length"),
        D("{side}_soma_share_{reach}", "share", "length over {reach} µm {side} the soma's centre / total length"),
        D("reach_{side}", "µm", "how far the arbor reaches {side} the soma's centre; negative if it never gets there"),
    )),
    Family("Shape and direction", (
        D("centroid_height", "µm", "height of the cable's centre of mass above the soma", is_signed_height=True),
        D("centroid_distance", "µm", "distance from the soma to the cable's centre of mass"),
        D("centroid_sideways", "µm", "distance from the soma's vertical axis to the cable's centre of mass"),
        D("{extent}_spread", "µm", "standard deviation of the cable along {extent}"),
        D("vertical_spread_share", "share", "the cable's variance along y / its variance along x and y",
          "the cable runs along z only"),
        D("elongation", "ratio", "1 − least / greatest standard deviation of the cable in the x–y plane",
          "the cable runs along z only"),
        D("axis_verticality", "ratio", "squared cosine between the vertical and the cable's long axis in the x–y plane",
          "the cable spreads alike in all directions"),
        D("height_skew", "ratio", "skewness of the cable's height", "the cable lies level", is_signed_height=True),
        D("height_p{level}", "µm", "height above the soma under which {level}% of the cable lies",
          is_signed_height=True),
        D("side_p{percent}", "µm", "distance to either side of the soma within which {percent}% of the cable lies"),
        D("distance_p{percent}", "µm", "distance from the soma's centre within which {percent}% of the cable lies"),
        D("{end}_fifth_share", "share", "length in the {end} fifth of the arbor's height / total length"),
        D("{end}_fifth_spread", "µm", "standard deviation along x of the cable in the {end} fifth of the height",
          "too little cable lies there"),
        D("crowding", "µm", f"mean over the cable of the length that shares its {CROWDING_CUBE} µm cube"),
        D("curvature", "°/µm", f"turning per length, with segments walked in steps of up to {SAMPLE_STEP} µm",
          f"no segment is over {2 * SAMPLE_STEP} µm long"),
        D("vertical_share", "share", f"length of the pieces within {VERTICAL_DEGREES}° of vertical / total length"),
        D("stem_verticality", "ratio",
          "mean over the trees' first segments of the vertical / straight distance from the soma to their end",
          "every first segment ends at the soma's centre"),
        D("verticality", "share", "vertical distance that the cable covers / total length"),
        D("ascent", "ratio", "(distance climbed − distance descended) / total length", is_signed_height=True),
        D("ending_height", "µm", "mean height of the endings above the soma", is_signed_height=True),
        D("start_height", "µm", "mean height of the trees' starts above the soma", is_signed_height=True),
        D("start_ascent", "ratio", "mean over the trees' first segments of rise / length",
          "every tree forks at its first point", is_signed_height=True),
        D("short_vertical_terminal_count", "count", f"segments that end, are at most {SHORT_TERMINAL} µm long, "
          f"and whose chord is within {VERTICAL_DEGREES}° of vertical"),
        D("short_vertical_terminal_share", "share", "short vertical terminals / endings"),
        D("short_vertical_terminal_density", "1/µm", "short vertical terminals / total length"),
    )),
    Family("Axon against dendrites", (
        D("axon_dendrite_offset", "µm", "distance between the centres of mass of axon and dendrites", NOT_BOTH),
        D("axon_dendrite_offset_height", "µm", "height of the axon's centre of mass above the dendrites'", NOT_BOTH,
          is_signed_height=True),
        D("axon_dendrite_offset_sideways", "µm", "horizontal distance between the two centres of mass", NOT_BOTH),
        D("axon_dendrite_offset_relative", "ratio", "the offset / the axon's radius of gyration", NOT_BOTH),
        D("axon_dendrite_length_ratio", "ratio", "axonal length / dendritic length", NOT_BOTH),
        D("axon_near_dendrites_share", "share",
          "axon no farther from the soma than the dendrites reach / axonal length", NOT_BOTH),
        D("axon_{side}_dendrites_share", "share", "axon {side} every dendrite / axonal length", NOT_BOTH),
    ), is_of_arbor=False),
    Family("Collaterals", (
        D("{neurite}_short_collateral_share_{size}", "share",
          "{neurite}: collaterals under {size} µm long / all collaterals", ABSENT),
        D("{neurite}_short_collateral_length_share_{size}", "share",
          "{neurite}: length of the collaterals under {size} µm long / total length", ABSENT),
        D("{neurite}_long_collateral_count_{size}", "count", "{neurite}: collaterals of {size} µm or more", ABSENT),
        D("{neurite}_long_collateral_density_{size}", "1/µm",
          "{neurite}: collaterals of {size} µm or more / total length", ABSENT),
    ), is_of_arbor=False),
    Family("Course", (
        D("{neurite}_straightness_{span}", "ratio", "{neurite}: chord / path, of stretches of {span} µm", NO_STRETCH),
        D("{neurite}_flat_straightness_{span}", "ratio",
          "{neurite}: chord / path in x–y, of stretches of {span} µm", NO_STRETCH),
        D("{neurite}_steepness_{span}", "ratio",
          "{neurite}: height / length of the chords in x–y, of stretches of {span} µm", NO_STRETCH),
        D("{neurite}_{rank}_straightness", "ratio", f"{{neurite}}: chord / path in x–y, of {LOCAL} that end in a "
          "segment whose longest path to an ending is {rank} µm", NO_STRETCH),
        D("{neurite}_{rank}_steepness", "ratio", f"{{neurite}}: height / length of the chords in x–y, of {LOCAL} that "
          "end in a segment whose longest path to an ending is {rank} µm", NO_STRETCH),
        D("{neurite}_{zone}_steepness", "ratio",
          f"{{neurite}}: height / length of the chords in x–y, of {LOCAL} that end {{zone}} from the soma", NO_STRETCH),
        D("{neurite}_{zone}_outwardness", "ratio", "{neurite}: part that points away from the soma / length of the "
          f"chords in x–y, of {LOCAL} that end {{zone}} from the soma", NO_STRETCH),
        D("{neurite}_{zone}_inward_share", "share",
          f"{{neurite}}: share that head back towards the soma in x–y, of {LOCAL} that end {{zone}} from it",
          NO_STRETCH),
    ), is_of_arbor=False),
    Family("Plexus at either end", (
        D("{neurite}_{end}_{band}_length", "µm", "{neurite}: length in the arbor's {end} {band} µm", ABSENT),
        D("{neurite}_{end}_{band}_share", "share",
          "{neurite}: length in the arbor's {end} {band} µm / total length", ABSENT),
        D("{neurite}_{end}_{band}_node_count", "count", "{neurite}: nodes in the arbor's {end} {band} µm", ABSENT),
        D("{neurite}_{end}_{band}_width", "µm",
          "{neurite}: range along x of the cable in the arbor's {end} {band} µm", ABSENT),
        D("{neurite}_{end}_{band}_steepness", "ratio", f"{{neurite}}: height / length of the chords in x–y, of {LOCAL} "
          "that end in the arbor's {end} {band} µm", NO_STRETCH),
    ), is_of_arbor=False),
    Family("Polarity", (
        D("{neurite}_largest_tree_share", "share", "{neurite}: length of the longest tree / total length", ABSENT),
        D("{neurite}_two_largest_trees_share", "share",
          "{neurite}: length of the two longest trees / total length", ABSENT),
        D("{neurite}_effective_tree_count", "ratio",
          "{neurite}: 1 / sum of the squares of the trees' shares of the length", ABSENT),
        D("{neurite}_tree_{poles}", "ratio", "{neurite}: mean resultant length of the {poles} in x–y at which the soma "
          "sees each tree's centre of mass, weighted by length", ABSENT),
        D("{neurite}_cable_{poles}", "ratio",
          "{neurite}: mean resultant length of the {poles} in x–y at which the soma sees the cable", ABSENT),
        D("{neurite}_tree_verticality", "ratio", "{neurite}: mean squared cosine in x–y between the vertical and the "
          "direction of each tree's centre of mass, weighted by length", ABSENT),
        D("{neurite}_stem_length", "µm",
          "{neurite}: mean length of the trees' first segments, weighted by the trees' lengths", ABSENT),
        D("{neurite}_relative_node_distance", "ratio",
          "{neurite}: the nodes' median distance from the soma / the endings'", f"{ABSENT}, or it has no node"),
    ), is_of_arbor=False),
    Family("Axonal origin", (
        D("axon_origin_path", "µm", "length of dendrite from the soma to the axon's start", NOT_BOTH),
        D("axon_origin_distance", "µm", "straight distance from the soma's centre to the axon's start", NOT_BOTH),
        D("axon_heading_up", "ratio", f"cosine in x–y between straight up and the axon's heading: {HEADING}",
          NO_DIRECTION, is_signed_height=True),
        D("axon_heading_to_axon", "ratio",
          "cosine in x–y between the axon's heading and the direction of its centre of mass", NO_DIRECTION),
        D("axon_heading_to_dendrites", "ratio",
          "cosine in x–y between the axon's heading and the direction of the dendrites' centre of mass", NO_DIRECTION),
        D("axon_dendrite_alignment", "ratio",
          "cosine in x–y between the directions of the axon's and the dendrites' centres of mass", NO_DIRECTION),
        D("axon_dendrite_width_ratio", "ratio", "the axon's range along x / the dendrites'",
          f"{NOT_BOTH}, or the dendrites have no width"),
        D("axon_dendrite_height_ratio", "ratio", "the axon's range along y / the dendrites'",
          f"{NOT_BOTH}, or the dendrites have no height"),
    ), is_of_arbor=False),
    Family("Soma", (
        D("soma_area", "µm²", "area A inside the soma's outline", NO_OUTLINE),
        D("soma_perimeter", "µm", "length P of the soma's outline", NO_OUTLINE),
        D("soma_max_feret", "µm", "largest caliper width F of the soma's outline", NO_OUTLINE),
        D("soma_min_feret", "µm", "smallest caliper width of the soma's outline", NO_OUTLINE),
        D("soma_aspect_ratio", "ratio", "largest / smallest caliper width", NO_OUTLINE),
        D("soma_compactness", "ratio", "√(4A/π) / F", NO_OUTLINE),
        D("soma_roundness", "ratio", "4A / (πF²)", NO_OUTLINE),
        D("soma_form_factor", "ratio", "4πA / P²", NO_OUTLINE),
        D("soma_convexity", "ratio", "perimeter of the outline's convex hull / P", NO_OUTLINE),
        D("soma_solidity", "ratio", "A / area of the outline's convex hull", NO_OUTLINE),
        D("soma_surface", "µm²", "4A for an outline, a sphere for one or three points, else the side of the "
          "cones between the soma's points", "there is no soma, or it has no size"),
    ), is_of_arbor=False),
    Family("Depth", (
        D("soma_depth", "µm", "distance from the pia to the soma's centre",
          "there is neither a pia contour nor a depth among the cell's attributes"),
        D("soma_relative_depth", "ratio", "soma depth / distance from pia to white matter",
          "neither contours nor the cell's attributes give both the depth and the cortex's thickness"),
    ), is_of_arbor=False),
)

DENSITY = (
    Family("Density map", (
        D("density_y_{y}_x_{x}", "share",
          "share of the length near height {y} µm and {x} µm to either side of the soma"),
    )),
    Family("Density profiles", (
        D("depth_profile_{height}", "share", "share of the length near height {height} µm"),
        D("side_profile_{width}", "share", "share of the length near {width} µm to either side of the soma"),
    )),
)
# fmt: on

FAMILIES = {"morphometrics": MORPHOMETRICS, "density": DENSITY}
