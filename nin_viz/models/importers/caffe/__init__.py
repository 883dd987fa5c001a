"""Caffe's models and mean images, read without Caffe."""

from nin_viz.models.importers.caffe.chain import read_caffe
from nin_viz.models.importers.caffe.mean import read_mean

__all__ = ["read_caffe", "read_mean"]
