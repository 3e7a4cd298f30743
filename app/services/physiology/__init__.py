"""The physiology analysis job, its results, calibrations and load model versions."""
