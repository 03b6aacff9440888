"""Edge lists and node tables, as people really save them."""

import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rhograph as rg


@pytest.fixture
def read(tmp_path):
    def reader(text, name="edges.txt", **options):
        for key in {"labels", "features"} & set(options):
            (tmp_path / f"{key}.csv").write_bytes(options[key].encode())
            options[key] = tmp_path / f"{key}.csv"
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return rg.read_graph(tmp_path / name, **options)

    return reader


def edges(graph):
    arcs = graph.adjacency.tocoo()
    found = zip(graph.nodes[arcs.row], graph.nodes[arcs.col], arcs.data, strict=True)
    return {(a, b): weight for a, b, weight in found if a <= b}


def test_repeats_merge(read):
    graph = read("a b\nb a\na b\nb c\n")
    assert list(graph.adjacency.sum(axis=1)) == [1, 2, 1]
    report = graph.report()
    assert (report["edges"], report["repeats_merged"], report["one_way_edges"]) == (2, 2, 1)
    assert edges(read("a b 2\nb a 5\na b 3\nb c 0")) == {("a", "b"): 5}


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("10 20\n20 500", ["10", "20", "500"]),
        ("007,NA\n7,null", ["007", "NA", "7", "null"]),
        ("1.0 1\n1e3 True", ["1.0", "1", "1e3", "True"]),
        ("source target\n1 2", ["1", "2"]),
        ("paper cites\n1 2", ["1", "2"]),
        ("Source,Target\nann,bob", ["ann", "bob"]),
        ("gene_a\tgene_b\nTP53\tMDM2", ["TP53", "MDM2"]),
        ("node1 node2\nnode2 node3", ["node1", "node2", "node3"]),
        ("u v\nw x", ["u", "v", "w", "x"]),
        ("New York,Los Angeles\nSão Paulo,東京", ["New York", "Los Angeles", "São Paulo", "東京"]),
        ("Room 1,Room 2\nRoom 2,Room 3", ["Room 1", "Room 2", "Room 3"]),
        ("Room 1\tRoom 2\nRoom 2\tRoom 3", ["Room 1", "Room 2", "Room 3"]),
        ('"Doe, J." "Roe,  R."\n"Doe, J." x', ["Doe, J.", "Roe,  R.", "x"]),
        ("Doe, J.;Roe, R.\nRoe, R.;Poe, E.", ["Doe, J.", "Roe, R.", "Poe, E."]),
        ("http://a/#top C#\nC# 5%", ["http://a/#top", "C#", "5%"]),
        ('"#a","#b"', ["#a", "#b"]),
        ("a a", ["a"]),
    ],
)
def test_ids_are_text_in_order_of_appearance(read, text, nodes):
    assert list(read(text).nodes) == nodes


@pytest.mark.parametrize(
    "text",
    [
        "1 2 0.5\n2 3 2\n",
        "\ufeff1\t2\t0.5\r\n2\t3\t2\r\n\r\n",
        "1,2,0.5\r2,3,2",
        "1;2;0,5\n2;3;2\n",
        "1 2 0,5\n2 3 2,0\n",
        "1 2\t0.5\n2 3\t2\n",
        "  1   2 \t.5 \n\n 2\t3  2e0  # heavy\n",
        '"1", "2", "0.5"\n"2", "3", "2"\n',
        "1 , 2 , 0.5\n2 , 3 , 2\n",
        "# a comment, with; marks\n%another\n1 2 0.5\n# 7 8 9\n2 3 2\n# end",
        "My graph\n\nsource,target,weight\n1,2,0.5\n2,3,2\n",
        "My small graph\nsource target weight\n1 2 0.5\n2 3 2\n",
        "Exported 2024-01-05, by Ann, for Bob\nFrom,To,Weight\n1,2,0.5\n2,3,2\n",
        "Title,,\n,,\nfrom,to,weight\n1,2,0.5\n,,\n2,3,2\n,,\n",
        "Edges of my own graph\n1 2 0.5\n2 3 2\n",
        "sep=;\nsrc;dst;w\n1;2;0,5\n2;3;2\n",
        "1,2,0.5,\n2,3,2\n",
        "1,2,0.5,,\n2,3,2,,\n",
        ",source,target,weight\n0,1,2,0.5\n1,2,3,2.0\n",
        '"from" "to" "weight"\n"1" 1 2 0.5\n"2" 2 3 2\n',
        "Id,Weight,Target,Source,Type\n7,0.5,2,1,x y\n8,2,3,2,\n",
        "# src dst time weight\n1 2 99 0.5\n2 3 98 2\n",
        "1 2 {'weight': 0.5}\n2 3 {'color': 'red', 'weight': np.int64(2)}\n",
    ],
)
def test_every_spelling_gives_the_same_graph(read, text):
    assert edges(read(text)) == {("1", "2"): 0.5, ("2", "3"): 2}


def test_gzip_and_named_columns(read):
    assert edges(read(gzip.compress(b"a b\r\n"), "edges.txt.GZ")) == {("a", "b"): 1}
    assert edges(read("source,target,year\na,b,1999")) == {("a", "b"): 1}
    assert edges(read("x a 3 b", source="2", target="4", weight="3")) == {("a", "b"): 3}
    assert edges(read("pal,chum\na,b", header=True)) == {("a", "b"): 1}


@pytest.mark.parametrize("delimiter", " \t,;")
@pytest.mark.parametrize("seed", range(5))
def test_it_reads_what_networkx_writes(tmp_path, delimiter, seed):
    written = nx.gnm_random_graph(30, 60, seed)
    nx.write_edgelist(
        written, tmp_path / "g", delimiter=delimiter, data=seed == 0 and delimiter == " "
    )
    expected = {tuple(sorted(map(str, edge))): 1 for edge in written.edges}
    assert edges(rg.read_graph(tmp_path / "g")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b -2", r"edges.txt, line 1: the weight -2 is negative"),
        ("# c\n\na b 1\nb c nan", r"edges.txt, line 4: the weight 'nan'"),
        ("a b 1\nb c inf", "line 2"),
        ("a b 1\nb c", "line 2: the weight ''"),
        ("a b\nb c 1\nc d 1", "line 1: the weight ''"),
        ("a b cites\nb c cites", "--weight none"),
        ("a;b;1,234\nb;c;2", "decimals or thousands"),
        ("a,b\nc\nd,e", "line 2: an edge lacks one of its two ids"),
        ("a,b\nc,d\ne,f,g", "line 3: 3 cells"),
        ('a,b\nc,"d\ne,f\n', "line 2"),
        ("a,#b\n#b,c", "data or comments"),
        ("1 2 3 4 5", "--source and --target"),
        ("a\nb\n", "one column"),
        ("", "no data"),
        ("source,target\n", "no data"),
        ("é f".encode("latin1"), "not UTF-8"),
        ("a b".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_bad_input_names_its_cause(read, text, message):
    with pytest.raises(rg.InputError, match=message):
        read(text)


def test_a_cut_gzip_file(read):
    with pytest.raises(rg.InputError, match="cut short"):
        read(gzip.compress(b"a b\n" * 100)[:-9], "edges.gz")


@pytest.mark.parametrize(
    "labels",
    [
        "c,y\na,x\n",
        "node,label\na,x\nb,\nc,y",
        "Classes\nid;class\nc;y\nb;?\na;x\na;x",
        "a x\nb\nc y",
    ],
)
def test_a_node_only_in_the_table_is_kept_and_no_label_is_no_class(read, labels):
    graph = read("a b", labels=labels)
    assert list(graph.nodes) == ["a", "b", "c"]
    assert list(graph.class_codes()[0]) == [0, -1, 1]
    assert rg.shift_operator(graph.adjacency, rg.estimate_density(graph.adjacency))[
        2, 2
    ] == pytest.approx(1)


def test_a_label_that_may_mean_none_is_not_guessed(read):
    assert list(read("a b", labels="a,0\nb,NA").labels) == ["0", ""]
    for labels, word in ("a,EU\nb,NA", "NA"), ("a,0\nb,-1", "-1"):
        with pytest.raises(rg.InputError, match=f"--unlabelled={word}"):
            read("a b", labels=labels)
        assert read("a b", labels=labels, unlabelled=word).labels["b"] == ""
        assert read("a b", labels=labels, unlabelled="").labels["b"] == word


@pytest.mark.parametrize(
    "features",
    [
        "b 3 4\na 1 2.5",
        "paper;f1;f2\na;1;2,5\nb;3;4",
        "id,0,1\na,1,2.5\nb,3,4",
        ",node,f,name,g,label\n0,b,3,Bob,4,0\n1,a,1,Ann,2.5,1",
    ],
)
def test_features_follow_ids_and_never_include_labels(read, features):
    graph = read("a b\nb c", features=features)
    assert graph.features.toarray().tolist() == [[1, 2.5], [3, 4], [0, 0]]
    assert graph.report()["missing_from_features"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": "a,x\nb,x\na,y"}, "line 3: the id 'a' has another row"),
        ({"labels": "1,x\n2,y"}, "no id in .* is a node"),
        ({"labels": "a,x,1\nb,y,2"}, "--label-column"),
        ({"features": "a,1,2\nb,3,"}, "line 2: the feature ''"),
    ],
)
def test_a_bad_node_table(read, options, message):
    with pytest.raises(rg.InputError, match=message):
        read("a b", **options)


def test_points(read, rng):
    points = pd.DataFrame(rng.random((40, 2)), columns=["x", "y"])
    for text in points.to_csv(), points.to_csv(index=False, header=False, sep=" "):
        assert read(text, radius=2).report()["edges"] == 780
        assert (read(text, knn=3).arcs != rg.knn_graph(points, 3)).nnz == 0
    with pytest.raises(rg.InputError, match="ids or coordinates"):
        read(points.to_csv(header=False), radius=2)


def test_latitude_and_longitude_across_the_date_line(read):
    text = "name,Longitude,Latitude\nwest,179.5,0\neast,-179.5,0\nfar,0,0"
    assert edges(read(text, radius=112)) == {("east", "west"): 1}  # a degree is 111.2 km
    assert not np.any(read(text, radius=111).adjacency.data)
    with pytest.raises(rg.InputError, match="line 2: the latitude"):
        read(text, radius=1, latlon="2,3")


def test_two_encodings_of_an_accent_are_one_node(read):
    graph = read("Zo\u00eb a\nZoe\u0308 b", labels="Zoe\u0308,x\nc,y")
    assert graph.labels.to_dict() == {"Zo\u00eb": "x", "a": "", "b": "", "c": "y"}


def test_a_row_of_units_does_not_displace_the_header_and_names_may_come_last(read):
    with pytest.raises(rg.InputError, match="line 2: the coordinate 'deg'"):
        read("lat,lon\ndeg,deg\n1,2\n3,4", radius=1)
    assert list(read("lat,lon,town\n1,2,a\n3,4,b", radius=1).nodes) == ["a", "b"]
