"""Plots the share of the solutions for n = 16 that have a queen on each square."""

import matplotlib.pyplot as plt

import nqueens

counts = nqueens.heatmap(16)
plt.imshow(100 * counts / counts[0].sum(), cmap="viridis")
plt.colorbar(label="% of the solutions")
plt.title("Where the queens stand, n = 16")
plt.savefig("heatmap.png")
