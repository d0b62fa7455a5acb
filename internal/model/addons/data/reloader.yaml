name: reloader
title: Reloader
docs: https://github.com/stakater/Reloader
narrow: reloader.watchGlobally=false
controllers:
  - {name: controller, images: [stakater/reloader]}
stock:
  - accounts: ["*reloader"]
    bindings: {"*reloader-*binding": "*reloader-*role"}
    routes: [workload-edit]
