"""Graphs and documents."""

import pickle

import networkx
import numpy as np
import pandas
from support import SENTENCES, SMALL, InFolder, w2v

import w2v_fast

# Four cliques of six, in a ring.
CAVES = networkx.connected_caveman_graph(4, 6)


def purity(vectors, cave=lambda key: int(key) // 6):
    return np.mean([cave(vectors.most_similar(key, topn=1)[0][0]) == cave(key) for key in vectors])


class Graphs(InFolder):
    def test_every_kind_of_graph_learns_and_keeps_its_keys(self):
        pairs = list(CAVES.edges)
        for graph, key_type in [
            (self.write("edges", pairs), str),
            (pandas.DataFrame(pairs), int),
            (np.array(pairs), int),
            (np.array([(a, b, 0.5) for a, b in pairs]), int),
            ([(str(a), str(b)) for a, b in pairs], str),
            (networkx.to_scipy_sparse_array(CAVES), int),
            (CAVES, int),
        ]:
            vectors = w2v_fast.train(graph=graph, **SMALL)
            self.assertEqual(set(vectors), set(map(key_type, range(24))))
            self.assertGreater(purity(vectors), 0.9, type(graph))
            self.assertEqual(vectors.options["window"], 10)

    def test_nodes_may_be_tuples_and_may_have_no_edge(self):
        graph = networkx.relabel_nodes(CAVES, lambda node: divmod(node, 6))
        self.assertGreater(purity(w2v_fast.train(graph=graph, **SMALL), lambda key: key[0]), 0.9)
        graph.add_node("alone")
        with self.assertWarnsRegex(Warning, "have no edge"):
            vectors = pickle.loads(pickle.dumps(w2v_fast.train(graph=graph, **SMALL)))
        self.assertEqual(vectors.index_to_key, list(graph))
        self.assertFalse(vectors["alone"].any())
        self.assertEqual(vectors[[(0, 1), (2, 3)]].shape, (2, 12))
        self.assertAlmostEqual(vectors.similarity((0, 1), (0, 1)), 1, places=5)

    def test_direction_and_weights_come_from_the_graph(self):
        graph = networkx.DiGraph([("a", "b", {"weight": 9}), ("a", "c", {"weight": 1})])
        counts = w2v_fast.train(graph=graph, walks=1000, **SMALL).counts
        np.testing.assert_allclose(counts, [1000, 1900, 1100], atol=40)
        with self.assertRaisesRegex(ValueError, "from 'a' to 'b'.*not negative"):
            w2v_fast.train(graph=[("a", "b", -1)])


class Documents(InFolder):
    def test_the_result_has_documents_and_words_and_infers_as_the_command_does(self):
        ids = [f"d{line % 100}" for line in range(500)]
        model = w2v_fast.train(SENTENCES[:500], ids=ids, documents="dm", **SMALL)
        self.assertEqual((len(model), len(model.words), len(model.words.documents)), (100, 50, 100))
        self.assertGreater(purity(model, lambda key: int(key[1:]) % 5), 0.9)
        new = model.infer(SENTENCES[500:510])
        self.assertEqual(new.index_to_key, list(range(10)))
        model.save(self.folder / "m.ckpt")
        text, output = self.write("new", SENTENCES[500:510]), self.folder / "new.npy"
        w2v("infer", self.folder / "m.ckpt", "-input", text, "-output", output, "-debug", "0")
        np.testing.assert_array_equal(np.load(output), new.vectors)

    def test_users_get_vectors_from_a_log(self):
        log = pandas.DataFrame({"user": [7, 8, 7, 8] * 5, "item": list("abab") * 5})
        users = w2v_fast.train(log, column="item", group_by="user", documents="dbow", **SMALL)
        self.assertEqual(pickle.loads(pickle.dumps(users)).index_to_key, [7, 8])
        with self.assertRaisesRegex(ValueError, "not trained"):
            users.words  # noqa: B018

    def test_ids_must_match_the_documents(self):
        with self.assertRaisesRegex(ValueError, "2000 documents, but 1 keys"):
            w2v_fast.train(SENTENCES, ids=["a"], documents="dbow")
        with self.assertRaisesRegex(ValueError, "need documents"):
            w2v_fast.train(SENTENCES, ids=["a"])
