"""A pytest plugin that puts our trainer under gensim's own tests."""

import w2v_fast.gensim

w2v_fast.gensim.patch()
