"""Reads [goal, answer] pairs as JSON, and prints their distances and the pairs per second."""

import json
import sys
import time

import torch
from sentence_transformers import SentenceTransformer

torch.set_num_threads(int(sys.argv[1]))
pairs = json.load(sys.stdin)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
model.encode(["warm up", "the model"])

started = time.perf_counter()
# One call for all texts is its fast way: it sorts them by length into batches.
vectors = model.encode([text for pair in pairs for text in pair], normalize_embeddings=True)
distances = 1 - (vectors[0::2] * vectors[1::2]).sum(axis=1)
seconds = time.perf_counter() - started
json.dump({"perSecond": len(pairs) / seconds, "results": distances.tolist()}, sys.stdout)
