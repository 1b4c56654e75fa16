"""Finds paths, central nodes, communities and flows with NetworkX."""

import networkx


def main() -> None:
    graph = networkx.connected_watts_strogatz_graph(500, 6, 0.1, seed=1)
    for left, right, attributes in graph.edges(data=True):
        attributes["weight"] = attributes["capacity"] = 1 + (left * 7 + right) % 9
    print(sum(sum(networkx.single_source_dijkstra_path_length(graph, node).values()) for node in range(60)))
    centrality = networkx.betweenness_centrality(graph, k=100, seed=2)
    print(sorted(centrality, key=centrality.get)[-5:], round(networkx.average_clustering(graph), 6))
    print(networkx.minimum_spanning_tree(graph).size(weight="weight"), networkx.diameter(graph))
    print(sorted(map(len, networkx.community.louvain_communities(graph, seed=3))))
    print([networkx.maximum_flow_value(graph, 0, sink) for sink in (100, 250, 400)])
    tasks = networkx.DiGraph((min(edge), max(edge)) for edge in graph.edges)
    print(networkx.dag_longest_path_length(tasks), networkx.transitive_reduction(tasks).number_of_edges())


if __name__ == "__main__":
    main()
