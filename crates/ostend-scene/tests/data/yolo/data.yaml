nc: 2
names: [dog, teddy bear]
