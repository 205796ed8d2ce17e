from house.generated import House
