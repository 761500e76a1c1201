apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: masthead
rules:
  - { apiGroups: [''], resources: [componentstatuses], verbs: [list] }
  - { apiGroups: [''], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [get] }
  - { apiGroups: [''], resources: [events], verbs: [list, watch] }
  - { apiGroups: [''], resources: [namespaces], verbs: [list, watch] }
  - { apiGroups: [''], resources: [nodes], verbs: [list, watch] }
  - { apiGroups: [''], resources: [pods], verbs: [list, watch] }
  - { apiGroups: [''], resources: [services], verbs: [list, watch] }
  - { apiGroups: ['admissionregistration.k8s.io'], resources: [mutatingwebhookconfigurations], verbs: [list, watch] }
  - { apiGroups: ['admissionregistration.k8s.io'], resources: [validatingwebhookconfigurations], verbs: [list, watch] }
  - { apiGroups: ['apiregistration.k8s.io'], resources: [apiservices], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [daemonsets], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [deployments], verbs: [list, watch] }
  - { apiGroups: ['apps'], resources: [statefulsets], verbs: [list, watch] }
  - { apiGroups: ['argoproj.io'], resources: [applications], verbs: [list] }
  - { apiGroups: ['argoproj.io'], resources: [rollouts], verbs: [list, watch] }
  - { apiGroups: ['auto.gke.io'], resources: [allowlistedworkloads], verbs: [list] }
  - { apiGroups: ['ceph.rook.io'], resources: [cephclusters], verbs: [list, watch] }
  - { apiGroups: ['cert-manager.io'], resources: [certificates], verbs: [list] }
  - { apiGroups: ['certificates.k8s.io'], resources: [certificatesigningrequests], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machinedeployments], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machinepools], verbs: [list, watch] }
  - { apiGroups: ['cluster.x-k8s.io'], resources: [machines], verbs: [list, watch] }
  - { apiGroups: ['config.openshift.io'], resources: [clusteroperators], verbs: [list, watch] }
  - { apiGroups: ['controlplane.cluster.x-k8s.io'], resources: [kubeadmcontrolplanes], verbs: [list, watch] }
  - {
      apiGroups: ['coordination.k8s.io'],
      resources: [leases],
      resourceNames: [kube-scheduler, kube-controller-manager],
      verbs: [get],
    }
  - { apiGroups: ['coordination.k8s.io'], resources: [leases], verbs: [list] }
  - { apiGroups: ['discovery.k8s.io'], resources: [endpointslices], verbs: [list, watch] }
  - { apiGroups: ['helm.toolkit.fluxcd.io'], resources: [helmreleases], verbs: [list] }
  - { apiGroups: ['karpenter.sh'], resources: [nodeclaims], verbs: [list, watch] }
  - { apiGroups: ['karpenter.sh'], resources: [nodepools], verbs: [list, watch] }
  - { apiGroups: ['kustomize.toolkit.fluxcd.io'], resources: [kustomizations], verbs: [list] }
  - { apiGroups: ['machine.sapcloud.io'], resources: [machinedeployments], verbs: [list, watch] }
  - { apiGroups: ['machine.sapcloud.io'], resources: [machines], verbs: [list, watch] }
  - { apiGroups: ['policy'], resources: [poddisruptionbudgets], verbs: [list, watch] }
  - { nonResourceURLs: [/readyz, /version, /apis, /apis/*], verbs: [get] }
