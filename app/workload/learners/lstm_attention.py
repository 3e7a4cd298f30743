"""The LSTM, with attention pooling over all steps instead of the last hidden state."""

from functools import partial

from app.workload.learners import lstm

TITLE = "LSTM with attention"
GRID = lstm.GRID
STEPS = lstm.STEPS

fit = partial(lstm.fit, attention=True)
predict = lstm.predict
